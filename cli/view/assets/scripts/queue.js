// The queue: a list in order of impact, beside one claim.

const QUEUE_PAGE = 100;
// Each ticked claim's confirmation, with the token of the evidence that was shown when it was ticked.
const ticks = new Map();
// With no room for both, the list gives way to the claim that was chosen.
const narrowScreen = matchMedia("(max-width: 52rem)");

const queued = () => matches.filter((claim) => claim.queued);
const isOf = (level) => (claim) => levelOf(claim) === level;
const canTick = (claim) => claim.queued && claim.confirmable && levelOf(claim) === "low";

function queueView() {
  if (queued().length || shownClaim()) {
    const list = element("nav", { id: "queue", "aria-label": "Queue", tabindex: -1 });
    return element("div", { class: "review" }, list, element("div", { id: "pane", tabindex: -1 }));
  }
  if (!matches.length) return noMatch();
  const others = button(`See ${plural(matches.length, "claim")}`, () => choose({ view: "all" }), { class: "link" });
  return nothing(isFiltered() ? "None of the matches needs review" : "The queue is empty", others);
}

const queueScrolled = () => byId("queue")?.querySelector("ul")?.scrollTop;

function drawQueue(scrolled = queueScrolled()) {
  const [queue, shown] = [queued(), shownClaim()];
  const counts = new Map([...LEVELS.keys()].map((level) => [level, queue.filter(isOf(level)).length]));
  const draw = (claim, onThisPage) => {
    const level = levelOf(claim);
    const opensGroup = onThisPage.find(isOf(level)) === claim;
    const heading = opensGroup && groupHeading(level, counts.get(level), onThisPage.filter(isOf(level)));
    return [heading, queueRow(claim, claim.id === shown?.id)];
  };
  const start = queue.findIndex(({ id }) => id === shown?.id);
  const turned = (list) => {
    list.scrollTo(0, 0);
    drawTicks();
  };
  redraw(
    byId("queue"),
    paged(queue, { size: QUEUE_PAGE, noun: "claims", draw, start, turned }),
    element("div", { id: "ticked" }),
  );
  drawTicks();
  const list = byId("queue").querySelector("ul");
  list.scrollTop = scrolled;
  scrollWithin(list, list.querySelector("[aria-current=true]")?.closest("li"));
}

// Unlike scrollIntoView, this leaves the page itself where it is.
function scrollWithin(list, item) {
  if (!item) return;
  const [outer, inner] = [list, item].map((node) => node.getBoundingClientRect());
  list.scrollTop += Math.min(inner.top - outer.top, 0) + Math.max(inner.bottom - outer.bottom, 0);
}

// What is on another page has not been shown, so it is not ticked.
function groupHeading(level, total, listed) {
  const tickable = listed.filter(canTick);
  const toggleAll = () => setTicks(tickable, !tickable.every(({ id }) => ticks.has(id)));
  const all = tickable.length > 1 && button("Tick these", toggleAll, { class: "link", name: "tick-all" });
  const count = element("span", { class: "count" }, figure(total));
  return element("div", { class: "group" }, element("h3", { "data-level": level }, LEVELS.get(level), count), all);
}

function queueRow(claim, isShown) {
  const change = ({ target }) => setTicks([claim], target.checked);
  const box = { type: "checkbox", name: `tick ${claim.id}`, value: claim.id, "aria-label": `Tick ${claim.id}`, change };
  const opener = element(
    "button",
    {
      name: `open ${claim.id}`,
      "aria-current": isShown,
      tabindex: isShown ? 0 : -1,
      click: () => choose({ claim: claim.id }),
    },
    element("span", { class: "gist" }, withCode(claim.text)),
    element("small", { class: "clipped" }, withCode(claim.impact?.reason ?? STATES.get(claim.state).meaning)),
  );
  const tick = canTick(claim) && element("label", {}, element("input", { ...box, tabindex: isShown ? 0 : -1 }));
  return element("div", { class: "queued", "data-level": levelOf(claim) }, opener, tick);
}

function setTicks(claims, ticked) {
  for (const claim of claims) {
    if (ticked) ticks.set(claim.id, confirmation(claim));
    else ticks.delete(claim.id);
  }
  drawTicks();
}

function drawTicks() {
  for (const box of byId("queue").querySelectorAll("[type=checkbox]")) box.checked = ticks.has(box.value);
  // A tick that a filter hides is not acted on.
  const wanted = queued().flatMap(({ id }) => ticks.get(id) ?? []);
  const options = { class: "button primary", key: "b", name: "confirm-ticked" };
  redraw(
    byId("ticked"),
    wanted.length > 0 && button(`Confirm ${figure(wanted.length)} ticked`, () => decide(wanted), options),
  );
}

function step(by) {
  const queue = queued();
  const next = queue[queue.findIndex(({ id }) => id === shownClaim()?.id) + by];
  if (!next) return;
  const inList = byId("queue").contains(document.activeElement);
  choose({ claim: next.id }, { replace: true });
  (inList ? byId("queue").querySelector("[aria-current=true]") : byId("pane")).focus({ preventScroll: true });
  announce(next.text);
}

function tickAndGoOn() {
  const claim = shownClaim();
  if (!claim || !canTick(claim)) return;
  setTicks([claim], !ticks.has(claim.id));
  step(1);
}

// For a narrow screen, where the list is out of sight.
function queueSteps() {
  const back = button("← Queue", () => choose({ claim: null }));
  return element(
    "div",
    { class: "steps" },
    back,
    button("Previous", () => step(-1)),
    button("Next", () => step(1)),
  );
}
