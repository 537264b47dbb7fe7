// A served page's requests. Each gives null if it failed, after telling the reader why.

// Counts the writes, so that an answer which set out before one is not taken for the newest.
let writes = 0;
let refreshing = false;

async function ask(path, parameters, options = {}) {
  const token = new URLSearchParams(location.search).get("token");
  let failure = "The server does not answer. Start it again with: moorline graph view --serve";
  try {
    const response = await fetch(`${path}?${new URLSearchParams({ token, ...parameters })}`, options);
    if (response.ok) return await response.json();
    failure = await response.text();
  } catch {
    // The first wording stands.
  }
  notify(failure, { alarm: true });
  return null;
}

// One at a time, so that a key pressed twice cannot settle a claim that was never on the screen.
async function write(path, parameters, body) {
  if (document.body.ariaBusy === "true") return null;
  document.body.ariaBusy = "true";
  const answer = await ask(path, parameters, { method: "POST", body: JSON.stringify(body) });
  document.body.ariaBusy = "false";
  writes++;
  if (answer) live.last = answer.last;
  return answer;
}

// For when the reader comes back from an editor or a terminal.
async function refresh() {
  if (refreshing) return;
  refreshing = true;
  const before = writes;
  const answer = await ask("content", { stamp: live.stamp });
  refreshing = false;
  if (!answer || writes !== before || document.activeElement.closest("form")) return;
  const shown = memory.get(shownClaim()?.id);
  live = answer.live;
  memory = new Memory(answer.content);
  drawEverything();
  if (shown && shown.token !== memory.get(shown.id)?.token) notify(CHANGED_MEANWHILE, { alarm: true });
}

async function fetchDeadReferences() {
  allDead = (await ask("dead")) ?? [];
  if (chosen.view === "dead") drawView();
  else drawControls();
}

// The claim with whole diffs, if they can be had of the very code that is shown.
async function withWholeDiffs(claim) {
  if (citedBy(claim).every(({ whole }) => whole !== "")) return claim;
  if (!live) return offerCommand(commandLine("show", [claim.id], ["--full"]));
  const [fetched] = (await ask("claim", { id: claim.id }))?.claims ?? [];
  if (!fetched) return null;
  memory.update([fetched]);
  if (fetched.token === claim.token) return fetched;
  drawEverything();
  notify(CHANGED_MEANWHILE, { alarm: true });
  return null;
}
