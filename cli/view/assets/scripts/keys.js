// The keyboard. Most keys press the button that shows them, so they do just what a click does.

const QUEUE_KEYS = new Map([
  ["j", () => step(1)],
  ["k", () => step(-1)],
  ["x", tickAndGoOn],
]);
const ARROWS = new Map([
  ["ArrowDown", "j"],
  ["ArrowUp", "k"],
]);

function onKey(event) {
  const isTyping = event.target.matches("input:not([type=checkbox]), textarea, select");
  if (isTyping || event.ctrlKey || event.metaKey || event.altKey) return;
  const key = (event.target.closest("#queue") && ARROWS.get(event.key)) || event.key;
  const action = actionOf(key, event.repeat);
  if (!action) return;
  event.preventDefault();
  action();
}

function actionOf(key, isHeld) {
  if (byId("queue") && QUEUE_KEYS.has(key)) return QUEUE_KEYS.get(key);
  // A key that is held down must not settle one claim after another.
  if (isHeld) return null;
  if (key === "u") return undo;
  if (key === "/") return () => byId("search").focus();
  const within = byId("dialog").open ? byId("dialog") : document;
  const buttons = [...within.querySelectorAll("button[aria-keyshortcuts]")];
  const found = buttons.find((each) => each.getAttribute("aria-keyshortcuts") === key);
  return found && (() => found.click());
}

function onTabKey(event) {
  const tabs = [...byId("tabs").querySelectorAll("[role=tab]:not([hidden])")];
  const at = tabs.indexOf(event.target);
  const to = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: -1 }[event.key];
  if (to === undefined || event.altKey || event.metaKey) return;
  event.preventDefault();
  tabs.at(to % tabs.length).focus();
  document.activeElement.click();
}
