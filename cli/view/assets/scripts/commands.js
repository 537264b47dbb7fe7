// An offline page cannot write, so it gives the command for each decision.

function quoted(word) {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'"'"'`)}'`;
}

// Whatever begins with a dash would be read as an option.
const option = (name, value) => (value.startsWith("-") ? [`${name}=${value}`] : [name, value]);

function anchorOptions(anchor) {
  if (typeof anchor === "string") return option("--anchor", anchor);
  // This option takes two words, so it has no form with "=". A quote is stored without the space.
  return ["--quote", anchor.file.replace(/^-/, "./-"), anchor.quote.replace(/^-/, " -")];
}

function commandLine(verb, operands, options) {
  const dashed = operands.some((operand) => operand.startsWith("-"));
  const words = dashed ? [...options, "--", ...operands] : [...operands, ...options];
  return ["moorline", "claim", verb, ...words].map(quoted).join(" ");
}

function commandFor({ id, action, seen, text, anchors = [], reason }) {
  const options =
    action === "retire" ? option("--reason", reason) : [...anchors.flatMap(anchorOptions), "--seen", seen];
  return commandLine(action, text ? [id, text] : [id], options);
}

// It stays in the notice, where it can be copied by hand if the browser will not do it.
async function offerCommand(line) {
  const code = element("code", { class: "command" }, line);
  const said = element("span", {}, "Run this in the repository:");
  notify([said, code]);
  let copied = true;
  try {
    await navigator.clipboard.writeText(line);
  } catch {
    // There is no clipboard API over plain HTTP, and a browser may refuse it anywhere.
    getSelection().selectAllChildren(code);
    copied = document.execCommand("copy");
  }
  if (copied) said.textContent = "Copied. Run it in the repository:";
}
