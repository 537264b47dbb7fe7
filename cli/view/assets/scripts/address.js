// What the reader has chosen is kept in the address, so that reload, Back and a pasted link all lead to it.

const NO_FILTERS = { query: "", states: [], topic: null, kind: "" };

function readAddress() {
  const given = new URLSearchParams(location.hash.slice(1));
  return {
    view: given.get("view"),
    query: given.get("q") ?? "",
    states: given.getAll("state").filter((state) => STATES.has(state)),
    topic: given.get("topic"),
    kind: given.get("kind") ?? "",
    claim: given.get("claim"),
  };
}

function addressOf({ view, query, states, topic, kind, claim }) {
  const pairs = [
    ["view", view],
    ["q", query || null],
    ...states.map((state) => ["state", state]),
    ["topic", topic],
    ["kind", kind || null],
    ["claim", claim],
  ];
  return `#${new URLSearchParams(pairs.filter(([, value]) => value !== null))}`;
}

// The theme is the reader's and not the link's, and Back should not change it. A browser may refuse to store it.
function rememberedTheme(chosen) {
  try {
    if (chosen !== undefined) localStorage.setItem("moorline-theme", chosen);
    return localStorage.getItem("moorline-theme") ?? "";
  } catch {
    return chosen ?? "";
  }
}
