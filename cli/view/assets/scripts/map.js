// Flows, the components that they touch, and the claims of whichever is chosen. Each column shows a few nodes at a
// time, with the chosen one's neighbours first, so the picture reads the same at any size.

const NODES_IN_A_COLUMN = 8;
const HALF_A_GAP = 6;

const linked = (a, b) => [a.touches, a.parents].some((list) => list.includes(b));
const neighbours = (a, b) => linked(a, b) || linked(b, a);

function mapView() {
  const terms = termsOf(chosen.query);
  const isNamed = ({ id, name }) => terms.length && terms.every((term) => folded(`${id} ${name}`).includes(term));
  const totals = new Map(standings(memory.topics, memory.live).map(({ topic, total }) => [topic, total]));
  const ranked = standings(memory.topics, matches).map((standing) => ({
    ...standing,
    outOf: totals.get(standing.topic),
  }));
  const filter = memory.topicsById.get(chosen.topic);
  const found = ranked.filter(({ topic, total }) => total || !isFiltered() || topic === filter || isNamed(topic));
  if (!found.length) return noMatch();
  // What a match is linked to belongs in the picture, though it has no matching claim of its own.
  const topics = new Set(found.map(({ topic }) => topic));
  const touched = new Set(found.flatMap(({ topic }) => topic.touches));
  const isShown = ({ topic }) =>
    topics.has(topic) || touched.has(topic) || topic.touches.some((each) => topics.has(each));
  return picture.draw(ranked.filter(isShown), filter ?? found.find(({ topic }) => isNamed(topic))?.topic);
}

class Picture {
  #nodes = new Map();
  #wires = shape("svg", { class: "wires", "aria-hidden": true });
  #columns = new Map();
  #canvas = element("div", { class: "map" }, this.#wires);
  #resizing = new ResizeObserver(() => this.#wire());
  #ranked;
  #chosen;

  draw(ranked, preferred) {
    this.#ranked = ranked;
    const kept = [preferred, this.#chosen?.topic].map((wanted) => ranked.find(({ topic }) => topic.id === wanted?.id));
    this.#chosen = kept[0] ?? (kept[1]?.total ? kept[1] : ranked.find(({ total }) => total)) ?? ranked[0];
    const types = ["flow", "component"].filter((type) => ranked.some(({ topic }) => topic.type === type));
    this.#columns = new Map([...types, "claim"].map((type) => [type, element("div", { class: "column" })]));
    this.#canvas.replaceChildren(this.#wires, ...this.#columns.values());
    this.#fill([...this.#columns.keys()]);
    this.#resizing.disconnect();
    this.#resizing.observe(this.#canvas);
    const key = "Choose a flow or component to see its links and claims. A dashed line joins a part to its whole.";
    return [element("div", { class: "map-frame" }, this.#canvas), element("p", { class: "map-key" }, key)];
  }

  // The column that was clicked stays as it is, so nothing moves from under the pointer or the focus.
  #choose(standing) {
    this.#chosen = standing;
    this.#columns.get(standing.topic.type).querySelector("h3 small").replaceChildren();
    this.#fill([...this.#columns.keys()].filter((type) => type !== standing.topic.type));
    announce(`${standing.topic.name}: ${plural(standing.total, "claim")}`);
    if (narrowScreen.matches) this.#columns.get("claim").scrollIntoView();
  }

  #fill(types) {
    for (const type of types) {
      this.#columns.get(type).replaceChildren(...(type === "claim" ? this.#claims() : this.#topics(type)));
    }
    this.#wire();
  }

  #topics(type) {
    const centre = this.#chosen.topic;
    const nearness = ({ topic }) => (topic === centre ? 2 : +neighbours(topic, centre));
    const listed = this.#ranked.filter(({ topic }) => topic.type === type).sort((a, b) => nearness(b) - nearness(a));
    const draw = (standing) =>
      this.#keep(standing.topic, topicButton(standing, { class: "node", click: () => this.#choose(standing) }));
    const count = type !== centre.type && listed.filter(nearness).length;
    const note = element("small", {}, count && `${figure(count)} linked`);
    return [element("h3", {}, type === "flow" ? "Flows " : "Components ", note), this.#paged(listed, `${type}s`, draw)];
  }

  #claims() {
    const { topic, claims, outOf } = this.#chosen;
    const none = outOf ? `The filters hide its ${plural(outOf, "claim")}.` : "It has none.";
    const draw = (claim) => {
      const attributes = { class: "node claim", "aria-haspopup": "dialog", click: () => choose({ claim: claim.id }) };
      const text = element("bdi", { class: "gist" }, withCode(claim.text));
      return this.#keep(claim, element("button", attributes, verdict(claim.state), text));
    };
    return [
      element("h3", {}, "Claims: ", element("bdi", {}, topic.name)),
      claims.length ? this.#paged(claims, "claims", draw) : element("p", { class: "advice" }, none),
    ];
  }

  #paged(items, noun, draw) {
    return paged(items, { size: NODES_IN_A_COLUMN, noun, draw, turned: () => this.#wire() });
  }

  #keep(item, node) {
    this.#nodes.set(item, node);
    return node;
  }

  #wire() {
    for (const [item, node] of this.#nodes) if (!this.#canvas.contains(node)) this.#nodes.delete(item);
    const centre = this.#chosen.topic;
    const paths = [];
    for (const [item, node] of this.#nodes) {
      if (node.classList.contains("claim")) {
        if (this.#nodes.has(centre)) paths.push({ d: this.#toClaim(centre, item), class: "about lit" });
        continue;
      }
      const near = neighbours(item, centre);
      node.setAttribute("aria-pressed", item === centre);
      node.setAttribute("aria-description", near ? `Linked to ${centre.name}` : "");
      node.classList.toggle("linked", near);
      const lit = (other) => (item === centre || other === centre ? " lit" : "");
      for (const other of item.touches.filter((each) => this.#nodes.has(each))) {
        paths.push({ d: curve(this.#box(item).right, this.#box(other).left), class: `touches${lit(other)}` });
      }
      for (const other of item.parents.filter((each) => this.#nodes.has(each))) {
        paths.push({ d: loop(this.#box(item).left, this.#box(other).left), class: `contains${lit(other)}` });
      }
    }
    this.#wires.replaceChildren(...paths.map((attributes) => shape("path", attributes)));
  }

  // A flow's own claims are reached through a gap between two components, so as to seem joined to neither.
  #toClaim(topic, claim) {
    const [from, to] = [this.#box(topic), this.#box(claim)];
    const between = topic.type === "flow" && this.#columns.get("component");
    if (!between) return curve(from.right, to.left);
    const tops = [...this.#nodes.keys()].filter(({ type }) => type === "component").map((each) => this.#box(each).top);
    const [nearest] = tops.sort((a, b) => Math.abs(a - from.top) - Math.abs(b - from.top));
    const [enter, leave] = [0, between.offsetWidth].map((x) => [between.offsetLeft + x, nearest - HALF_A_GAP]);
    return `${curve(from.right, enter)} L${leave} ${curve(leave, to.left)}`;
  }

  #box(item) {
    const [box, origin] = [this.#nodes.get(item), this.#canvas].map((node) => node.getBoundingClientRect());
    const top = box.top - origin.top;
    const middle = top + box.height / 2;
    return { top, left: [box.left - origin.left, middle], right: [box.right - origin.left, middle] };
  }
}

function curve([x1, y1], [x2, y2]) {
  const half = (x1 + x2) / 2;
  return `M${x1},${y1} C${half},${y1} ${half},${y2} ${x2},${y2}`;
}

function loop([x, y1], [, y2]) {
  return `M${x},${y1 - 8} C${x - 22},${y1 - 8} ${x - 22},${y2 + 8} ${x},${y2 + 8}`;
}
