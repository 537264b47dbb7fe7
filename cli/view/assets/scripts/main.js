// The page's state, and what is drawn again when a part of it changes.

const embedded = JSON.parse(byId("content").textContent);
const picture = new Picture();
const VIEWS = new Map([
  ["queue", { draw: queueView, count: () => queued().length }],
  ["all", { draw: allView, count: () => matches.length }],
  ["map", { draw: mapView }],
  ["conflicts", { draw: conflictsView, count: () => openConflicts().length, isEmpty: () => !memory.conflicts.length }],
  ["dead", { draw: deadView, count: () => deadReferences().length, isEmpty: () => !allDead.length }],
]);

// Undefined on an offline page.
let live = embedded.live;
let memory = new Memory(embedded.content);
let allDead = embedded.offline?.dead ?? [];
let chosen = fromAddress();
// The claims that the filters leave.
let matches = [];

function fromAddress() {
  const given = readAddress();
  const first = memory.get(given.claim) ?? memory.claims[0];
  return { ...given, view: VIEWS.has(given.view) ? given.view : first.queued ? "queue" : "all" };
}

function matchesOf(filters) {
  return matching(filters.states.length ? memory.claims : memory.live, filters);
}

function shownClaim() {
  const opensByItself = chosen.view === "queue" && !narrowScreen.matches;
  return memory.get(chosen.claim) ?? (opensByItself ? queued()[0] : undefined);
}

const isInDialog = () => chosen.view !== "queue" && Boolean(shownClaim());

function choose(changes, { replace = false } = {}) {
  const next = { ...chosen, ...changes };
  if (addressOf(next) !== addressOf(chosen)) history[replace ? "replaceState" : "pushState"](null, "", addressOf(next));
  show(next);
}

function show(next) {
  const [before, after] = [chosen, next].map((each) => addressOf({ ...each, claim: null }));
  chosen = next;
  if (before !== after || (chosen.view === "queue" && !byId("queue"))) drawView();
  drawClaim();
}

// For when the memory itself has changed.
function drawEverything(changes = {}) {
  const [scrolled, returnToPlace] = [queueScrolled(), readersPlace()];
  Object.assign(chosen, changes);
  history.replaceState(null, "", addressOf(chosen));
  drawOptions();
  drawView();
  drawClaim(scrolled);
  returnToPlace();
}

// An answer may come while the reader is typing. With the focus lost, their next letters would be taken for decisions.
function readersPlace() {
  const [id, scrolled, focused] = [shownClaim()?.id, byId("pane")?.scrollTop, document.activeElement];
  const { name, selectionStart, selectionEnd } = focused;
  const namesakes = () => [...document.getElementsByName(name ?? "")];
  const at = namesakes().indexOf(focused);
  return () => {
    if (id !== shownClaim()?.id) return;
    byId("pane")?.scrollTo(0, scrolled);
    const same = namesakes()[at];
    same?.focus({ preventScroll: true });
    if (typeof selectionStart === "number") same?.setSelectionRange(selectionStart, selectionEnd);
  };
}

function drawView() {
  matches = matchesOf(chosen);
  drawSummary();
  drawControls();
  redraw(byId("view"), VIEWS.get(chosen.view).draw());
}

function drawClaim(scrolled) {
  const [claim, dialog] = [shownClaim(), byId("dialog")];
  document.body.classList.toggle("reviewing", Boolean(byId("queue")));
  document.body.classList.toggle("reading", chosen.view === "queue" && Boolean(claim));
  if (byId("queue")) {
    drawQueue(scrolled);
    redraw(byId("pane"), claim && [queueSteps(), claimView(claim)]);
    byId("pane").scrollTop = 0;
    if (narrowScreen.matches && claim) scrollTo(0, 0);
  }
  redraw(byId("opened"), isInDialog() && claimView(claim));
  // While the dialog is open, all that is outside it is mute and out of reach.
  const host = isInDialog() ? dialog : document.body;
  if (byId("messages").parentNode !== host) host.append(byId("messages"));
  if (!isInDialog()) dialog.close();
  else if (!dialog.open) dialog.showModal();
  if (chosen.claim !== null && !memory.get(chosen.claim)) notify(`There is no claim ${chosen.claim}.`, { alarm: true });
}

applyTheme(rememberedTheme());
setUpControls();
document.addEventListener("keydown", onKey);
addEventListener("popstate", () => show(fromAddress()));
narrowScreen.addEventListener("change", () => drawClaim());
if (live) addEventListener("focus", refresh);
drawEverything();
if (live) fetchDeadReferences();
if (live?.last) notify(summaryOf(live.last.decisions));
