// The tabs, the filters and the caption, kept in step with what is chosen.

const hasTopics = () => memory.topics.some((topic) => topic.id);
const isFiltered = () => Boolean(chosen.query.trim() || chosen.states.length || chosen.topic !== null || chosen.kind);

function drawControls() {
  for (const tab of byId("tabs").children) {
    const { count, isEmpty } = VIEWS.get(tab.dataset.view);
    const selected = tab.dataset.view === chosen.view;
    tab.setAttribute("aria-selected", selected);
    tab.tabIndex = selected ? 0 : -1;
    tab.hidden = Boolean(isEmpty?.()) && !selected;
    if (count) tab.lastElementChild.textContent = figure(count());
  }
  byId("panel").setAttribute("aria-labelledby", `tab-${chosen.view}`);
  if (byId("search").value !== chosen.query) byId("search").value = chosen.query;
  byId("topic").value = memory.topicsById.has(chosen.topic) ? `:${chosen.topic}` : "";
  byId("kind").value = chosen.kind;
  redraw(byId("caption"), isFiltered() && caption());
}

function caption() {
  const retired = chosen.states.length ? 0 : matching(memory.claims, { ...chosen, states: ["retired"] }).length;
  const seeRetired = () => choose({ view: "all", states: ["retired"], claim: null });
  const clear = () => {
    choose(NO_FILTERS);
    byId("search").focus();
  };
  return [
    element("span", {}, plural(matches.length, "matching claim")),
    retired > 0 && button(`and ${figure(retired)} retired`, seeRetired, { class: "link" }),
    button("Clear filters", clear, { class: "link" }),
  ];
}

function drawOptions() {
  const byName = (a, b) => !a.id - !b.id || a.name.localeCompare(b.name, "en", { numeric: true });
  const group = (type, label) => {
    const topics = memory.topics.filter((topic) => topic.type === type).sort(byName);
    // The colon tells "No component", whose id is empty, from no filter.
    return (
      topics.length > 0 &&
      element(
        "optgroup",
        { label },
        topics.map(({ id, name }) => new Option(name, `:${id}`)),
      )
    );
  };
  const kinds = [...new Set(memory.claims.map((claim) => claim.kind))].sort();
  redraw(byId("topic"), new Option("All topics", ""), group("component", "Components"), group("flow", "Flows"));
  redraw(
    byId("kind"),
    new Option("All kinds", ""),
    kinds.map((kind) => new Option(kind)),
  );
  byId("topic").hidden = !hasTopics();
}

// For a click on a figure, which should show the claims that it counts even if none of them is queued.
function narrow({ states }) {
  const hidden = states.length && matchesOf({ ...chosen, states }).some((claim) => !claim.queued);
  const leaves = chosen.view === "queue" ? hidden : chosen.view !== "map";
  choose({ states, claim: null, view: leaves ? "all" : chosen.view });
}

function setUpControls() {
  const on = (id, event, listener) => byId(id).addEventListener(event, listener);
  const filter = (changes, options) => choose({ ...changes, claim: null }, options);
  for (const tab of byId("tabs").children) tab.addEventListener("click", () => filter({ view: tab.dataset.view }));
  on("tabs", "keydown", onTabKey);
  // One search is one step back, however many keys it took.
  on("search", "input", ({ target }) => filter({ query: target.value }, { replace: chosen.query !== "" }));
  on("search", "keydown", ({ key }) => key === "Enter" && byId("panel").focus({ preventScroll: true }));
  on("topic", "change", ({ target }) => filter({ topic: target.value ? target.value.slice(1) : null }));
  on("kind", "change", ({ target }) => filter({ kind: target.value }));
  on("skip", "click", () => byId("panel").focus());
  on("theme", "change", ({ target }) => applyTheme(rememberedTheme(target.value)));
  on("close", "click", () => byId("dialog").close());
  // The dialog's own box is all covered, so only its backdrop is the dialog itself. A drag that ends there is no click.
  on("dialog", "mousedown", ({ target }) => target === byId("dialog") && target.close());
  on("dialog", "close", () => isInDialog() && !byId("dialog").open && choose({ claim: null }));
}

function applyTheme(theme) {
  document.documentElement.dataset.theme = byId("theme").value = theme;
}
