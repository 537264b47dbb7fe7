// Search and the filters. Whatever the page can show of a claim can be searched for.

// It overlooks case, accents, line breaks and the slant of a path's slashes.
function folded(text) {
  return text.normalize("NFKD").replace(/\p{M}/gu, "").replaceAll("\\", "/").replace(/\s+/g, " ").toLowerCase();
}

// Words, and phrases in double quotes. A phrase that is still being typed runs to the end.
function termsOf(query) {
  const found = folded(query).matchAll(/["“”]([^"“”]*)["“”]?|(\S+)/g);
  return [...found].map(([, phrase, word]) => phrase?.trim() ?? word.replace(/^(\.\/)+/, "")).filter(Boolean);
}

function searchable(claim) {
  const evidence = ({ place, status, quote, remarks, commit, diff, whole }) => {
    const withoutLines = place.replace(/:[\d-]+#/, "#");
    return [place, withoutLines, status, quote, remarks, commit, (whole || diff)?.replace(/^[-+]/gm, "")];
  };
  claim.searchable ??= [
    [claim.id, claim.text, claim.kind, STATES.get(claim.state).label, claim.impact?.reason],
    claim.about.map(({ id, name }) => [id, name]),
    claim.facts.map(([, value]) => value),
    citedBy(claim).map(evidence),
    claim.history.map(({ by, commit, detail }) => [by, commit, detail]),
  ]
    .flat(Infinity)
    .filter(Boolean)
    .map(folded)
    .join("\n");
  return claim.searchable;
}

function matching(claims, { query, states, topic, kind }) {
  const terms = termsOf(query);
  const within = memory.topicsById.get(topic);
  return claims.filter(
    (claim) =>
      (!states.length || states.includes(claim.state)) &&
      (!within || claim.within.has(within)) &&
      (!kind || claim.kind === kind) &&
      terms.every((term) => searchable(claim).includes(term)),
  );
}
