// Strings become text nodes here, and nothing on the page parses HTML.

const byId = (id) => document.getElementById(id);
const figure = new Intl.NumberFormat("en").format;
const plural = (count, noun) => `${figure(count)} ${noun}${count === 1 ? "" : "s"}`;

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else if (value !== undefined) node.setAttribute(name, value);
  }
  node.append(...children.flat(Infinity).filter(Boolean));
  return node;
}

function element(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

function shape(tag, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

// With a `key`, that key presses it too (keys.js).
function button(label, click, { key, ...attributes } = {}) {
  const hint = key && element("kbd", { "aria-hidden": true }, key);
  const defaults = { type: "button", class: "button", "aria-keyshortcuts": key, click };
  return element("button", { ...defaults, ...attributes }, label, hint);
}

// If the keyboard's focus is among the old children, it goes to the new one of that `name`, or else to the parent.
function redraw(parent, ...children) {
  const focused = parent.contains(document.activeElement) && document.activeElement;
  parent.replaceChildren();
  fill(parent, {}, children);
  if (!focused) return;
  const same = focused.name && [...parent.querySelectorAll("[name]")].find(({ name }) => name === focused.name);
  (same || parent.closest("[tabindex]"))?.focus({ preventScroll: true });
}

// Shows `size` items at a time, from the page that has the one at `start`. `turned` is told when a page is turned.
function paged(items, { size, noun, draw, list = "", start = 0, turned = () => {} }) {
  const pages = Math.ceil(items.length / size);
  const shown = element("ul", { class: list, "aria-label": noun });
  const change = () => turn(Math.round(number.valueAsNumber || page));
  const number = element("input", { type: "number", min: 1, max: pages, "aria-label": `Page of ${noun}`, change });
  const turner = (step, label, sign) => button(sign, () => turn(page + step), { "aria-label": `${label} ${noun}` });
  const [back, on] = [turner(-1, "Previous", "←"), turner(1, "Next", "→")];
  let page = Math.floor(Math.max(start, 0) / size) + 1;

  function show() {
    const onThisPage = items.slice((page - 1) * size, page * size);
    shown.replaceChildren(...onThisPage.map((item) => element("li", {}, draw(item, onThisPage))));
    // A button that is really disabled would drop the keyboard's focus.
    back.setAttribute("aria-disabled", page === 1);
    on.setAttribute("aria-disabled", page === pages);
    number.value = page;
  }

  function turn(wanted) {
    const before = page;
    number.value = page = Math.min(Math.max(wanted, 1), pages);
    if (page === before) return;
    show();
    announce(`Page ${page} of ${pages}`);
    turned(shown);
  }

  show();
  const position = element("span", {}, number, ` of ${figure(pages)}`);
  const pager = pages > 1 && element("div", { class: "pager" }, back, position, on);
  return element("div", { class: "paged" }, shown, pager);
}

function announce(message) {
  byId("status").textContent = message;
}

function nothing(title, advice) {
  return element("p", { class: "nothing" }, element("strong", {}, title), advice);
}

// A path may then break between its parts, and not in the middle of one.
function breakable(text) {
  return text.split(/(?<=\/)|(?=#)/).flatMap((part) => [part, element("wbr")]);
}
