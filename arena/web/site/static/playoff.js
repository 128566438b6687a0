// The playoff's bracket. Its address, playoff.html#round=N, says how many rounds are revealed.
"use strict";

const byId = (id) => document.getElementById(id);
const all = (selector) => [...byId("playoff").querySelectorAll(selector)];
const roundsFinished = () => Number(byId("playoff").dataset.finished);
const withinPlayed = (rounds) => Math.max(0, Math.min(rounds, roundsFinished()));
const roundsAskedFor = () => new URLSearchParams(location.hash.slice(1)).get("round");
const roundsRevealed = () => withinPlayed(Number.parseInt(roundsAskedFor()) || 0);
const isStacked = matchMedia("(width < 56rem)"); // as in playoff.css

// The tab remembers its place, for a presenter who comes back from a replay. A playoff that is new to it starts hidden.
function keepPlace() {
  const { playoff } = byId("playoff").dataset;
  let rounds = roundsRevealed(); // Never more than were played, or the rest would reveal themselves as they end.
  try {
    const kept = JSON.parse(sessionStorage.getItem(location.pathname));
    if (kept && kept.playoff !== playoff) rounds = 0;
    else if (kept && roundsAskedFor() === null) rounds = kept.rounds;
    sessionStorage.setItem(location.pathname, JSON.stringify({ playoff, rounds }));
  } catch {} // A browser may refuse all storage.
  if (rounds !== Number(roundsAskedFor())) history.replaceState(null, "", `#round=${rounds}`);
}

function draw() {
  keepPlace();
  const revealed = roundsRevealed();
  for (const each of all("[data-after]")) each.hidden = Number(each.dataset.after) > revealed;
  for (const round of all(".round")) {
    round.classList.toggle("revealed", Number(round.dataset.round) <= revealed);
    round.classList.toggle("next", Number(round.dataset.round) === revealed + 1);
  }
  const next = all(".round h2")[revealed]?.textContent.toLowerCase();
  const canReveal = revealed < roundsFinished();
  byId("reveal").textContent = canReveal ? `Reveal the ${next}` : next ? "Not played yet" : "All revealed";
  byId("reveal").setAttribute("aria-disabled", !canReveal);
  byId("hide").setAttribute("aria-disabled", !revealed);
  byId("told").textContent = `Rounds revealed: ${revealed} of ${all(".round").length}`;
  fitNames();
}

// On a narrow screen names wrap. Elsewhere each is cut to its room, so that it differs from every other.
function fitNames() {
  const labels = all("bdi[data-seed]");
  const bySeed = [""];
  for (const label of labels) label.textContent = bySeed[label.dataset.seed] = label.title;
  if (isStacked.matches) return;
  const tooLong = labels.filter((label) => label.scrollWidth > label.clientWidth);
  const rooms = tooLong.map((label) => Math.floor((2 * label.clientWidth) / Number.parseFloat(getComputedStyle(label).fontSize)) / 2);
  const shortened = new Map([...new Set(rooms)].map((room) => [room, shortNames(bySeed, room)]));
  tooLong.forEach((label, at) => (label.textContent = shortened.get(rooms[at])[label.dataset.seed]));
}

// Replaces the page's entry in the history, so that Back leaves the bracket instead of undoing a step.
function reveal(wanted) {
  const rounds = withinPlayed(wanted);
  if (rounds === roundsRevealed()) return;
  history.replaceState(null, "", `#round=${rounds}`);
  draw();
  if (isStacked.matches) all(".round")[Math.max(0, rounds - 1)].scrollIntoView();
}

const forward = () => unlessDoublePress(() => reveal(roundsRevealed() + 1));
const back = () => reveal(roundsRevealed() - 1);

addEventListener("click", ({ target, detail: clicks }) => {
  if (target.id === "reveal" && clicks < 2) forward();
  if (target.id === "hide") back();
});
addEventListener("keydown", (event) => {
  const keys = { " ": forward, ArrowRight: forward, PageDown: forward, ArrowLeft: back, PageUp: back, Home: () => reveal(0) };
  const scrolls = document.documentElement.scrollHeight > innerHeight;
  const action = { ...keys, ...(scrolls ? {} : { ArrowDown: forward, ArrowUp: back }) }[event.key];
  if (event.repeat && event.key === "Enter") event.preventDefault(); // It would press Reveal again and again.
  if (!action || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  if (!event.repeat) action(); // A key that is held down must not give the final away.
});
// Some browsers press the button that has the focus when Space is let go.
addEventListener("keyup", (event) => event.key === " " && event.preventDefault());
addEventListener("hashchange", draw);
addEventListener("refreshed", draw); // A live site has put newer results in the page.
new ResizeObserver(fitNames).observe(byId("playoff"));
draw();
if (isStacked.matches && roundsRevealed()) all(".round")[roundsRevealed() - 1].scrollIntoView();
