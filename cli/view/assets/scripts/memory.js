// The claims and topics, linked up, ordered and counted. Verdicts arrive ready-made.

const STATES = new Map([
  ["content", { label: "Stale: content", meaning: "Cited code changed" }],
  ["structural", { label: "Stale: structural", meaning: "Cited code is gone" }],
  ["partial", { label: "Partial", meaning: "Some of the cited code is gone" }],
  ["suspect", { label: "Suspect", meaning: "What the cited code leans on has changed against it" }],
  ["unproven", { label: "Unproven", meaning: "Could not be compared" }],
  ["elsewhere", { label: "On another branch", meaning: "Its code has not been merged here" }],
  ["unchecked", { label: "Never checked", meaning: "Not verified against code" }],
  ["fresh", { label: "Proven fresh", meaning: "Cited code is the same" }],
  ["retired", { label: "Retired", meaning: "Retired, replaced or undone" }],
]);
const LEVELS = new Map([
  ["high", "Probably false"],
  ["medium", "Needs a look"],
  ["low", "Probably still true"],
]);

const isLive = (claim) => claim.state !== "retired";
const citedBy = (claim) => [...claim.anchors, ...(claim.dependencies ?? [])];
// Code that cannot be read has no impact, and is not to be taken for harmless.
const levelOf = (claim) => claim.impact?.level ?? "medium";

class Memory {
  #claims = new Map();
  #unplaced = { type: "component", id: "", name: "No component", parents: [], touches: [] };

  constructor({ topics, claims }) {
    this.topicsById = new Map(topics.map((topic) => [topic.id, topic]));
    for (const topic of topics) {
      topic.parents = this.#named(topic.parents);
      topic.touches = this.#named(topic.touches);
    }
    this.update(claims);
  }

  get(id) {
    return this.#claims.get(id);
  }

  // Takes in claims that are new or have changed.
  update(cards) {
    for (const card of cards) {
      card.about = this.#named(card.about);
      card.within = withAncestors(card.about);
      if (!card.about.some((topic) => topic.type === "component")) card.within.add(this.#unplaced);
      this.#claims.set(card.id, card);
    }
    this.claims = [...this.#claims.values()].sort(byUrgency);
    if (this.claims.some((claim) => claim.within.has(this.#unplaced))) this.topicsById.set("", this.#unplaced);
    this.topics = [...this.topicsById.values()];
    this.live = this.claims.filter(isLive);
    this.conflicts = this.live.flatMap((claim) => this.rivalsOf(claim)).filter(({ claims: [a, b] }) => a.id < b.id);
  }

  rivalsOf(claim) {
    const conflicts = (claim.rivals ?? []).map(([id, cause]) => ({ cause, claims: [claim, this.get(id)] }));
    return conflicts.filter(({ claims: [, other] }) => other && isLive(other));
  }

  #named(ids) {
    return ids.map((id) => this.topicsById.get(id)).filter(Boolean);
  }
}

function byUrgency(a, b) {
  const levels = [...LEVELS.keys()];
  if (!a.queued || !b.queued) return !a.queued - !b.queued;
  return levels.indexOf(levelOf(a)) - levels.indexOf(levelOf(b)) || (b.impact?.score ?? 0) - (a.impact?.score ?? 0);
}

function withAncestors(topics) {
  const found = new Set(topics);
  for (const topic of found) for (const parent of topic.parents) found.add(parent);
  return found;
}

function tally(claims) {
  const states = new Map([...STATES.keys()].map((state) => [state, 0]));
  for (const claim of claims) states.set(claim.state, states.get(claim.state) + 1);
  return { states, total: claims.length, queued: claims.filter((claim) => claim.queued).length };
}

// Each topic with its share of these claims, those most in need of review first.
function standings(topics, claims) {
  const shares = new Map(topics.map((topic) => [topic, []]));
  for (const claim of claims) for (const topic of claim.within) shares.get(topic).push(claim);
  return [...shares]
    .map(([topic, share]) => ({ topic, claims: share, ...tally(share) }))
    .sort((a, b) => !a.topic.id - !b.topic.id || b.queued - a.queued || b.total - a.total);
}
