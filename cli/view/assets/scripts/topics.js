// How fresh the memory is, as a whole and by component and flow.

const present = (states) => [...states].filter(([, count]) => count);
const inWords = (states) => present(states).map(([state, count]) => `${STATES.get(state).label} ${figure(count)}`);

function bar({ states }) {
  const parts = present(states).map(([state, count]) => {
    const part = element("span", { "data-state": state });
    part.style.flexGrow = count;
    return part;
  });
  return element("span", { class: "bar", role: "img", "aria-label": inWords(states).join(", ") || "No claims" }, parts);
}

function topicButton(standing, attributes) {
  const { topic, queued, total, states, outOf = total } = standing;
  const share = queued ? `${figure(queued)} of ${figure(total)} to review` : plural(total, "claim");
  return element(
    "button",
    { title: [topic.id, ...inWords(states)].filter(Boolean).join("\n"), ...attributes },
    element("bdi", {}, topic.name),
    bar(standing),
    element("small", {}, outOf === total ? share : `${figure(total)} of ${figure(outOf)} match`),
  );
}

function drawSummary() {
  const counts = tally(memory.live);
  const { total, queued } = counts;
  const need = `${figure(queued)} of ${plural(total, "claim")} ${queued === 1 ? "needs" : "need"} review`;
  const fresh = counts.states.get("fresh");
  byId("headline").textContent = queued ? need : "Nothing needs review";
  // Rounded down, so that 100% means all.
  const share = Math.floor((fresh * 100) / total) || (fresh ? "Under 1" : 0);
  byId("standfirst").textContent = `${share}% proven fresh against the code`;
  redraw(byId("overall"), bar(counts));
  const shown = [...tally(memory.claims).states].filter(([state, count]) => count || chosen.states.includes(state));
  redraw(byId("states"), shown.map(stateButton));
}

function stateButton([state, count]) {
  const pressed = chosen.states.includes(state);
  const click = () =>
    narrow({ states: pressed ? chosen.states.filter((each) => each !== state) : [...chosen.states, state] });
  const attributes = { class: "state", name: state, "data-state": state, "aria-pressed": pressed, click };
  return element(
    "button",
    { ...attributes, title: STATES.get(state).meaning },
    verdict(state),
    element("b", {}, figure(count)),
  );
}

function sidebar() {
  const ranked = standings(memory.topics, memory.live);
  const draw = (standing) => {
    const { id } = standing.topic;
    const click = () => {
      choose({ topic: id === chosen.topic ? null : id });
      if (narrowScreen.matches) byId("panel").scrollIntoView();
    };
    return topicButton(standing, { class: "topic", name: `topic ${id}`, "aria-pressed": id === chosen.topic, click });
  };
  const sections = ["component", "flow"].map((type) => {
    const listed = ranked.filter(({ topic }) => topic.type === type);
    const start = listed.findIndex(({ topic }) => topic.id === chosen.topic);
    return (
      listed.length > 0 && [element("h2", {}, `By ${type}`), paged(listed, { size: 8, noun: `${type}s`, draw, start })]
    );
  });
  return element("aside", { "aria-label": "Freshness by component and flow" }, sections);
}
