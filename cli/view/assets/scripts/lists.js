// The views that are plain lists: all claims, conflicts and dead references.

const LIST_PAGE = 50;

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
    element("span", { class: "gist" }, claim.text),
  );
}

function allView() {
  const list = matches.length ? longList(matches, "claims", claimRow) : noMatch();
  return element("div", { class: "with-sidebar" }, list, hasTopics() && sidebar());
}

function openConflicts() {
  return memory.conflicts
    .map((conflict) => ({
      ...conflict,
      claims: conflict.ids.map((id) => memory.get(id)).filter((claim) => claim && isLive(claim)),
    }))
    .filter(({ claims }) => claims.length > 1);
}

function conflictsView() {
  const draw = ({ cause, claims }) => {
    const side = (kept) => {
      const others = claims.filter((claim) => claim !== kept);
      const retirement = ({ id, token }) => ({
        id,
        action: "retire",
        seen: token,
        reason: `${kept.id} was kept instead`,
      });
      return element(
        "div",
        { class: "side" },
        claimRow(kept),
        button("Keep only this", () => decide(others.map(retirement))),
      );
    };
    return element("div", { class: "conflict" }, element("p", { class: "advice" }, cause), claims.map(side));
  };
  const conflicts = openConflicts();
  return conflicts.length ? longList(conflicts, "conflicts", draw) : nothing("No conflicts", "Every one is settled.");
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
  return dead.length ? longList(dead, "dead references", draw) : nothing("No dead reference matches");
}
