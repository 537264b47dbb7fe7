// The text boxes for rewording, re-anchoring and retiring. A draft outlives a refusal, and a look at another claim.

const MOST_ANCHORS = 4;
const drafts = new Map();

const anchorsNow = (claim) =>
  claim.anchors.filter(({ now }) => now).map(({ now, quote }) => ({ place: now, quote: quote ?? null }));

function newDraft(claim) {
  const anchors = anchorsNow(claim);
  // With all of its code gone, the old place is at least something to start from.
  if (!anchors.length) anchors.push({ place: claim.anchors[0]?.place ?? "", quote: claim.anchors[0]?.quote ?? null });
  return { action: null, text: claim.text, anchors, reason: "" };
}

// Null while the draft says too little to act on.
function decisionOf(claim, draft) {
  const decision = { id: claim.id, action: draft.action, seen: claim.token };
  if (draft.action === "retire") return draft.reason.trim() ? { ...decision, reason: draft.reason.trim() } : null;
  const text = draft.text.trim();
  const anchors = draft.anchors.filter(({ place }) => place.trim());
  const isMoved =
    claim.anchors.some(({ gone }) => gone) || JSON.stringify(anchors) !== JSON.stringify(anchorsNow(claim));
  if (!text || (isMoved ? !anchors.length : text === claim.text)) return null;
  const typed = ({ place, quote }) => (quote?.trim() ? { file: place.trim(), quote: quote.trim() } : place.trim());
  return { ...decision, ...(text !== claim.text && { text }), ...(isMoved && { anchors: anchors.map(typed) }) };
}

function draftForm(claim, draft, close) {
  const preview = element("code", { class: "command" });
  const isRetiring = draft.action === "retire";
  const label = live ? (isRetiring ? "Retire" : "Save") : "Copy command";
  const send = element("button", { class: "button primary" }, label, element("kbd", { "aria-hidden": true }, "↵"));
  const input = () => {
    const decision = decisionOf(claim, draft);
    send.setAttribute("aria-disabled", !decision);
    preview.textContent = decision && !live ? commandFor(decision) : "";
  };
  const submit = (event) => {
    event.preventDefault();
    const decision = decisionOf(claim, draft);
    if (decision) decide([decision]);
    else
      notify(isRetiring ? "Give a reason." : "Change the wording or the anchors. A claim needs both.", { alarm: true });
  };
  const keydown = (event) => {
    const sends = event.key === "Enter" && !event.shiftKey && !event.isComposing && event.target.matches("textarea");
    if (!sends && event.key !== "Escape") return;
    event.preventDefault();
    if (sends) event.currentTarget.requestSubmit();
    else close();
  };
  const fields = isRetiring
    ? [labelled("Why it is obsolete", textBox("input", draft, "reason"))]
    : [labelled("Wording", textBox("textarea", draft, "text")), anchorFields(claim, draft, input)];
  input();
  const ending = element("div", { class: "buttons" }, send, button("Cancel", close));
  return element("form", { class: "draft", input, submit, keydown }, fields, preview, ending);
}

function labelled(label, box) {
  return element("label", {}, element("span", {}, label), box);
}

function textBox(tag, holder, name, attributes = {}) {
  const input = () => (holder[name] = box.value);
  const box = element(tag, { name, autocomplete: "off", dir: "auto", input, ...attributes });
  box.value = holder[name];
  return box;
}

function anchorFields(claim, draft, changed) {
  const list = element("div", { class: "anchor-fields" });
  const edit = (anchors) => {
    draft.anchors = anchors;
    draw();
    changed();
    [...list.querySelectorAll("input")].at(-1)?.focus();
  };
  const row = (anchor, at) => {
    const hint = anchor.quote === null ? "path/to/file.py#Symbol" : "path/to/file";
    const box = (name, label, placeholder) =>
      textBox("input", anchor, name, { "aria-label": `${label} ${at + 1}`, placeholder, spellcheck: false });
    const remove = () => edit(draft.anchors.filter((other) => other !== anchor));
    const quote = anchor.quote !== null && box("quote", "Quote", "the text that it rests on");
    return element(
      "div",
      {},
      box("place", "Anchor", hint),
      quote,
      button("✕", remove, { "aria-label": `Remove anchor ${at + 1}` }),
    );
  };
  const adder = (label, quote) =>
    button(label, () => edit([...draft.anchors, { place: "", quote }]), { class: "link" });
  const draw = () => {
    const room = draft.anchors.length < MOST_ANCHORS;
    redraw(
      list,
      draft.anchors.map(row),
      room && element("p", {}, adder("Add an anchor", null), adder("Add a quote", "")),
    );
  };
  draw();
  const lost = claim.anchors.filter(({ gone, now }) => gone && !now).map(({ place }) => place);
  const note = lost.length > 0 && element("p", { class: "advice" }, `Gone, so it cannot be cited: ${lost.join(", ")}`);
  return element("fieldset", {}, element("legend", {}, "Anchors"), note, list);
}
