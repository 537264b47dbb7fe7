// One claim with its evidence and its history, as it stands beside the queue or in the dialog.

const moment = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

function verdict(state) {
  const icon = shape("svg", { class: "icon", "aria-hidden": true }, shape("use", { href: `#icon-${state}` }));
  return element("span", { class: "verdict", "data-state": state }, icon, STATES.get(state).label);
}

function impactLevel({ level }) {
  return element("span", { class: "level", "data-level": level }, `${level} impact`);
}

function linkTo(id, ...children) {
  return element("a", { href: addressOf({ ...chosen, claim: id }) }, children);
}

function claimView(claim) {
  const { impact } = claim;
  const canSettle = isLive(claim) && claim.state !== "elsewhere";
  const top = element(
    "div",
    { class: "statement" },
    element("header", {}, verdict(claim.state), element("code", { class: "id" }, linkTo(claim.id, claim.id))),
    element("h3", { class: "stored" }, withCode(claim.text)),
    impact && element("p", { class: "reason" }, impactLevel(impact), element("span", {}, withCode(impact.reason))),
    claim.advice && element("p", { class: "advice stored" }, claim.advice),
  );
  const rest = element(
    "div",
    { class: "evidence" },
    evidence(claim),
    claim.earlier && otherWording("Earlier wording that holds here: ", claim.earlier),
    memory.rivalsOf(claim).map(({ claims: [, other] }) => otherWording("In conflict with ", other)),
    facts(claim),
    historyOf(claim),
  );
  return element("article", { class: "card", "aria-label": claim.id }, top, canSettle && decisions(claim), rest);
}

function withCode(text) {
  return text.split(/`([^`]+)`/).map((part, at) => (at % 2 ? element("code", {}, part) : part));
}

function evidence(claim) {
  const section = element("div", { class: "citations" });
  const draw = (shown, whole) => {
    const marks = new Set(shown.marks);
    const citations = (list) => list.map((each) => citation(each, whole, (diff) => diffView(diff, marks, toggle)));
    const toggle = async () => {
      const wanted = whole ? shown : await withWholeDiffs(shown);
      if (wanted) draw(wanted, !whole);
    };
    const { dependencies = [] } = shown;
    const hasDiff = (each) => (whole && each.whole) || each.diff;
    const hasMore = citedBy(shown).some((each) => each.whole !== undefined);
    const label = whole ? "Only what bears on the claim" : "Whole diff";
    redraw(
      section,
      citations(shown.anchors.toSorted((a, b) => (a.status === "unchanged") - (b.status === "unchanged"))),
      dependencies.length > 0 && element("h4", {}, "What it leans on has changed"),
      citations(dependencies.filter(hasDiff)),
      namesOf(dependencies.filter((each) => !hasDiff(each))),
      hasMore && button(label, toggle, { key: "d", name: "whole", class: "button more" }),
    );
  };
  draw(claim, false);
  return section;
}

function namesOf(dependencies) {
  const names = dependencies.map(({ place }) => element("code", { title: place }, place.replace(/.*\/(?=.*#)/, "")));
  return names.length > 0 && element("p", { class: "names advice" }, names);
}

function citation({ place, status, remarks = [], quote, diff, whole }, inFull, drawDiff) {
  const shown = (inFull && whole) || diff;
  return element(
    "div",
    { class: "anchor" },
    element(
      "header",
      {},
      element("p", {}, element("code", {}, breakable(place)), " ", status && element("b", {}, status)),
      remarks.map((remark) => element("p", { class: "advice" }, remark)),
    ),
    quote && element("blockquote", { class: "stored" }, quote),
    shown && drawDiff(shown),
  );
}

function otherWording(relation, { id, text }) {
  const label = element("p", { class: "advice" }, relation, linkTo(id, id));
  return element("div", { class: "earlier" }, label, element("p", { class: "stored" }, text));
}

function facts(claim) {
  const about = claim.about.map((topic) => [topic.type === "flow" ? "Flow" : "Component", topic.name]);
  const listed = [["Kind", claim.kind], ...about, ...claim.facts].map(([name, value]) =>
    element("div", {}, element("dt", {}, name), element("dd", { class: "stored" }, value)),
  );
  return element("dl", { class: "facts" }, listed);
}

function historyOf(claim) {
  const steps = claim.history.map(({ at, what, by, commit, detail, other }) => {
    const when = element("time", { datetime: at }, moment.format(new Date(at)));
    const linked = other && (memory.get(other) ? linkTo(other, memory.get(other).text) : other);
    const origin = [by && element("bdi", {}, by), commit && element("code", { title: commit }, commit.slice(0, 7))];
    const said = element("p", { class: "stored" }, element("b", {}, what), detail ? `: ${detail}` : " ", linked);
    return element("li", {}, said, element("p", { class: "advice" }, when, origin));
  });
  return element("section", { class: "history" }, element("h4", {}, "History"), element("ol", {}, steps));
}
