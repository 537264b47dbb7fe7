// The views that are plain lists: all claims, conflicts and dead references.

const LIST_PAGE = 50;
const CAUSES = new Map([
  ["revisions", "Two revisions of one claim"],
  ["namesakes", "One id for two claims"],
]);

function longList(items, noun, draw) {
  const turned = (list) => {
    list.tabIndex = -1;
    list.focus({ preventScroll: true });
    byId("panel").scrollIntoView();
  };
  return paged(items, { size: LIST_PAGE, list: "rows", noun, draw, turned });
}

function noMatch() {
  return nothing("No claim matches", "Try fewer words, or clear the filters.");
}

function claimRow(claim) {
  const attributes = { class: "row", name: `open ${claim.id}`, "aria-haspopup": "dialog" };
  const click = () => choose({ claim: claim.id });
  return element(
    "button",
    { ...attributes, click },
    verdict(claim.state),
    element("span", { class: "gist" }, withCode(claim.text)),
  );
}

function allView() {
  const list = matches.length ? longList(matches, "claims", claimRow) : noMatch();
  return element("div", { class: "with-sidebar" }, list, hasTopics() && sidebar());
}

function openConflicts() {
  const matched = new Set(matches);
  return memory.conflicts.filter(({ claims }) => claims.some((claim) => matched.has(claim)));
}

function conflictsView() {
  const draw = ({ cause, claims: [one, other] }) => {
    const heading = element(
      "p",
      { class: "advice" },
      CAUSES.get(cause),
      button("Keep both", () => keepBoth(one, other)),
    );
    return element("div", { class: "conflict" }, heading, side(one, other), side(other, one));
  };
  const conflicts = openConflicts();
  return conflicts.length ? longList(conflicts, "conflicts", draw) : nothing("No conflicts");
}

function side(kept, dropped) {
  const retirement = { id: dropped.id, action: "retire", seen: dropped.token, reason: `replaced by ${kept.id}` };
  const row = claimRow(kept);
  row.lastChild.append(element("small", { class: "advice" }, kept.history[0].by));
  return element(
    "div",
    { class: "side" },
    row,
    button("Keep this one", () => decide([retirement])),
  );
}

function deadReferences() {
  const terms = termsOf(chosen.query);
  return allDead.filter((dead) => terms.every((term) => folded(Object.values(dead).join(" ")).includes(term)));
}

function deadView() {
  const draw = ({ file, line, reference, kind, commit, suggestion }) => {
    const since = commit === "uncommitted" ? "gone, not yet committed" : commit && `gone since ${commit.slice(0, 7)}`;
    return element(
      "div",
      { class: "dead" },
      element("code", { class: "advice" }, breakable(`${file}:${line}`)),
      element(
        "p",
        {},
        element("code", {}, breakable(reference)),
        element("small", {}, `${kind}, ${since || "not found"}`),
      ),
      suggestion && element("p", { class: "advice" }, "Perhaps now ", element("code", {}, breakable(suggestion))),
    );
  };
  const dead = deadReferences();
  if (!dead.length) return nothing("No dead reference to show");
  const advice = withCode("Mend these in an editor. `moorline docs check --fix` rewrites the paths that were renamed.");
  return [element("p", { class: "advice lead" }, advice), longList(dead, "dead references", draw)];
}
