// A diff, with what differs within a line shaded, and the claim's own words marked.

// marks.py cuts a line in the same places.
const WORDS = /\d+(?:\.\d+)+|[\p{L}\p{M}\p{N}_]+|\s+|[^]/gu;
const LEFT_OUT = /^[-+]?\.\.\. (and )?[\d,]+ /;
// Lines that share less than this are not one line that was edited.
const LEAST_ALIKE = 0.4;

const wordsIn = (text) => text.match(WORDS) ?? [];

function diffView(diff, marks, showTheRest) {
  const lines = diff.split("\n");
  const counterparts = pairUp(lines);
  const drawn = lines.map((line, at) => {
    const tag = { "-": "del", "+": "ins", " ": "span" }[line[0]];
    if (!tag || LEFT_OUT.test(line)) return lineBetweenHunks(line, showTheRest);
    const parts = splitAtDifference(line.slice(1), counterparts.get(at)?.slice(1));
    const [before, differing, after] = parts.map((words) => withMarks(words, marks));
    const shaded = differing.length > 0 && element("b", {}, differing);
    return element(tag, {}, element("span", { class: "sign" }, line[0]), before, shaded, after);
  });
  return element("pre", { class: "diff" }, drawn);
}

function lineBetweenHunks(line, showTheRest) {
  if (LEFT_OUT.test(line)) return element("span", { class: "hunk" }, button(line, showTheRest, { class: "link" }));
  return element("span", { class: "hunk" }, line.replace(/^@@ ?/, ""));
}

// Only where as many lines are added as were removed is it clear which replaced which.
function pairUp(lines) {
  const counterparts = new Map();
  const signs = lines.map((line) => line[0] ?? " ").join("");
  for (const { 1: removed, 2: added, index } of signs.matchAll(/(-+)(\+*)/g)) {
    if (removed.length !== added.length) continue;
    for (let old = index; old < index + removed.length; old++) {
      counterparts.set(old, lines[old + removed.length]).set(old + removed.length, lines[old]);
    }
  }
  return counterparts;
}

// The words before the difference, those that differ, and those after.
function splitAtDifference(line, other) {
  const ours = wordsIn(line);
  if (other === undefined) return [ours, [], []];
  const theirs = wordsIn(other);
  const most = Math.min(ours.length, theirs.length);
  let [head, tail] = [0, 0];
  while (head < most && ours[head] === theirs[head]) head++;
  while (head + tail < most && ours.at(-1 - tail) === theirs.at(-1 - tail)) tail++;
  if (head + tail < most * LEAST_ALIKE) return [ours, [], []];
  const end = ours.length - tail;
  return [ours.slice(0, head), ours.slice(head, end), ours.slice(end)];
}

function withMarks(words, marks) {
  const parts = [];
  for (const word of words) {
    if (marks.has(word)) parts.push(element("mark", {}, word));
    else if (typeof parts.at(-1) === "string") parts[parts.length - 1] += word;
    else parts.push(word);
  }
  return parts;
}
