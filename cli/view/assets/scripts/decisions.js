// Confirm, reword, re-anchor, retire and undo, and the notice that says how each went.

const CHANGED_MEANWHILE = "This claim or its code has changed meanwhile. Read it as it is now.";
const PAST_TENSE = { confirm: "Confirmed", revise: "Revised", retire: "Retired", distinct: "Kept" };

const confirmation = (claim) => ({ id: claim.id, action: "confirm", seen: claim.token });

function decisions(claim) {
  const section = element("div", { class: "decisions", tabindex: -1 });
  const open = (action, field) => {
    if (!drafts.has(claim.id)) drafts.set(claim.id, newDraft(claim));
    drafts.get(claim.id).action = action;
    draw();
    const box = section.querySelector(`[name=${field}]`) ?? section.querySelector("textarea");
    box.focus();
    box.setSelectionRange(box.value.length, box.value.length);
  };
  const close = () => {
    drafts.delete(claim.id);
    draw();
  };
  const buttons = () =>
    element(
      "div",
      { class: "buttons" },
      claim.confirmable && button("Still true", () => decide([confirmation(claim)]), { key: "c", name: "confirm" }),
      button("Reword", () => open("revise", "text"), { key: "e" }),
      button("Re-anchor", () => open("revise", "place"), { key: "a" }),
      button("Retire", () => open("retire", "reason"), { key: "r" }),
    );
  const draw = () => redraw(section, drafts.has(claim.id) ? draftForm(claim, drafts.get(claim.id), close) : buttons());
  draw();
  return section;
}

async function decide(wanted) {
  if (!live) return offerCommand(wanted.map(commandFor).join("\n"));
  const answer = await write("settle", {}, wanted);
  if (!answer) return;
  const [shown, queue] = [shownClaim(), queued()];
  const refused = answer.decisions.filter(({ outcome }) => outcome === "refused");
  const done = answer.decisions.filter(({ outcome }) => outcome !== "refused");
  memory.update(answer.claims);
  for (const { id } of answer.decisions) ticks.delete(id);
  for (const { id } of done) drafts.delete(id);

  const seen = new Map(wanted.map(({ id, seen }) => [id, seen]));
  const refusals = refused.map((decided) => refusal(decided, seen.get(decided.id), wanted.length > 1));
  drawEverything({ claim: refused[0]?.id ?? claimAfter(shown, done, queue) });
  const lines = [done.length && summaryOf(done), ...refusals, ...resemblances(done), ...answer.warnings];
  notify(lines, { alarm: refused.length > 0 });
}

// The queue moves on to its next claim. A dialog stays with the claim, or with its new wording.
function claimAfter(shown, done, queueBefore) {
  const decided = done.find(({ id }) => id === shown?.id);
  if (!decided) return chosen.claim;
  if (chosen.view !== "queue") return decided.new_id ?? decided.id;
  const at = queueBefore.findIndex(({ id }) => id === shown.id);
  const nearestFirst = [...queueBefore.slice(at + 1), ...queueBefore.slice(0, at).reverse()];
  return nearestFirst.find(({ id }) => memory.get(id).queued)?.id ?? null;
}

function summaryOf(done) {
  const [{ action, id }] = done;
  return `${PAST_TENSE[action]} ${done.length > 1 ? plural(done.length, "claim") : id}.`;
}

function refusal({ id, problems, current }, seen, oneOfMany) {
  const hasChanged = current && current.review_token !== seen;
  return `Not stored${oneOfMany ? ` (${id})` : ""}. ${hasChanged ? CHANGED_MEANWHILE : problems.join(" ")}`;
}

function resemblances(done) {
  return done.flatMap(({ similar }) =>
    similar.map(({ id }) => element("span", {}, "It resembles ", linkTo(id, id), ".")),
  );
}

async function keepBoth(one, other) {
  if (!live) return offerCommand(commandLine("distinct", [one.id, other.id], []));
  const answer = await write("distinct", { id: one.id, other: other.id });
  if (!answer) return;
  memory.update(answer.claims);
  drawEverything();
  notify(summaryOf(answer.decisions));
}

async function undo() {
  const answer = live?.last && (await write("undo", { batch: live.last.batch }));
  if (!answer) return;
  memory.update(answer.claims);
  const [{ id }] = answer.decisions;
  drawEverything(chosen.view === "queue" || chosen.claim ? { claim: id } : {});
  notify([`Undone: ${summaryOf(answer.decisions)}`, ...answer.warnings]);
}

function notify(lines, { alarm = false } = {}) {
  const notice = byId("notice");
  const said = [lines]
    .flat()
    .filter(Boolean)
    .map((line) => element("p", { class: "stored" }, line));
  const dismiss = () => notice.replaceChildren();
  notice.classList.toggle("alarm", alarm);
  redraw(
    notice,
    element("div", {}, said),
    live?.last && !alarm && button("Undo", undo, { name: "undo", key: "u" }),
    button("✕", dismiss, { "aria-label": "Dismiss" }),
  );
}
