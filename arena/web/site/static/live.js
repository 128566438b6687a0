// On a served site: says what is happening to the bots, and keeps the open page up to date.
"use strict";

const POLL_MS = { playing: 1000, stalled: 2000, idle: 2000 };
const REST_AFTER_A_REFRESH = 5; // times as long as it took, so that a large page can't keep the server busy
const LONGEST_REST_MS = 10_000;
const PATIENCE_MS = 30_000;
const MOST_LISTED = 6;
const banner = document.getElementById("progress");
let stateShown;
let refreshesBegun = 0;
let deadline = Infinity; // by this browser's clock, which need not be right

function showProgress({ state, games, games_planned: planned, contest, needs_entrants: needsEntrants, time_left: timeLeft }) {
  const counts = `${games.toLocaleString("en")} of ${planned.toLocaleString("en")} games`;
  const bar = banner.querySelector("progress");
  const words = {
    playing: games < planned ? `Playing: ${counts}${timeLeft ? `, about ${timeLeft} left` : ""}` : "Getting ready to play…",
    stalled: needsEntrants ? "Waiting for entrants." : "Play is on hold. The organiser's log says why.",
    idle: `Played so far: ${counts}`,
    lost: "The server isn't answering. Trying again…",
  };
  banner.hidden = !contest && state === "idle" && games === planned;
  banner.querySelector("span").textContent = contest ? `The ${contest} is under way. The league's own games wait for it.` : words[state];
  bar.hidden = Boolean(contest) || games === planned;
  Object.assign(bar, { max: planned || 1, value: games });
}

// A bot's pages tell of that bot. The front page tells of all, folded up when they are many.
function showActivity(bots) {
  const name = document.querySelector("[data-bot]")?.dataset.bot;
  const isFrontPage = /(\/|index\.html)$/.test(location.pathname);
  const told = bots.filter((bot) => (name === undefined ? isFrontPage : bot.name.toLowerCase() === name.toLowerCase()));
  const shown = document.getElementById("activity");
  const newer = shown.cloneNode(true);
  const item = (bot) => Object.assign(document.createElement("li"), { textContent: bot.words, className: bot.state });
  const [first, rest] = newer.querySelectorAll("ul");
  const inView = name === undefined ? Math.min(MOST_LISTED, Math.floor(innerHeight / 300)) : MOST_LISTED;
  first.replaceChildren(...told.slice(0, inView).map(item));
  rest.replaceChildren(...told.slice(inView).map(item));
  newer.querySelector("details").hidden = told.length <= inView;
  newer.querySelector("summary").textContent = `${told.length - inView} more`;
  newer.hidden = !told.length;
  morph(shown, newer);
}

const filesOf = (page) => [...page.head.querySelectorAll("script, link")].map((each) => each.getAttribute("src") ?? each.getAttribute("href"));

async function refreshPage() {
  if (document.querySelector("#viewer, [data-still], dialog[open] [data-shown-once]")) return; // A game and a report never change.
  const refresh = ++refreshesBegun;
  const response = await fetch(location.href, { headers: { Accept: "text/html" } });
  if ([401, 403].includes(response.status) && document.querySelector("[data-private]")) return location.reload(); // signed out
  const newer = new DOMParser().parseFromString(await response.text(), "text/html");
  if (!response.ok && response.status !== 404 && !newer.querySelector("[data-private]")) throw new Error(response.statusText);
  if (refresh !== refreshesBegun) return; // A later one knows more.
  if (isLocked || (madeFor().signIn && madeFor(newer).signIn !== madeFor().signIn)) return; // It is about to lock.
  // It has become another kind of page, as the bracket's does when a playoff begins.
  if (filesOf(newer).some((file) => !filesOf(document).includes(file))) return location.reload();
  arrangeTables(newer);
  showLocalTimes(newer);
  for (const part of ["main", ".masthead"]) morphKeepingFocus(document.querySelector(part), newer.querySelector(part));
  document.title = newer.title;
  deadline = Date.now() + 1000 * (newer.querySelector("[data-seconds-left]")?.dataset.secondsLeft ?? Infinity);
  dispatchEvent(new Event("refreshed"));
}

// The one way in which a page asks again and again. `look` gives the milliseconds until the next look, or null to stop.
async function poll(look) {
  for (let rest = await look(); rest !== null; rest = await look()) {
    await new Promise((resolve) => setTimeout(resolve, rest));
  }
}

async function lookAtStatus() {
  const began = performance.now();
  let status = { state: "idle" };
  try {
    const response = await fetch(`${document.body.dataset.root}status.json`, { signal: AbortSignal.timeout(PATIENCE_MS) });
    if (!response.ok) throw new Error(response.statusText);
    status = await response.json();
    if (lockIfSignedOut(status)) return POLL_MS.idle;
    showProgress(status);
    showActivity(status.bots);
    document.body.classList.toggle("is-staff", status.is_staff);
    // An entrant's page and a receipt also change with an upload, a sign-in or the deadline, while no game is stored.
    const state = JSON.stringify([status.revision, document.querySelector("#own, #message, [data-private]") && [status.uploads, status.bots, status.sign_in]]);
    const isWorkUnderWay = document.querySelector("[data-under-way]");
    if (state !== stateShown || Date.now() > deadline || isWorkUnderWay) await refreshPage();
    stateShown = state;
  } catch {
    showProgress({ state: "lost", games: 0, games_planned: 0 });
  }
  const rest = Math.min(REST_AFTER_A_REFRESH * (performance.now() - began), LONGEST_REST_MS);
  return Math.max(POLL_MS[status.state] ?? POLL_MS.idle, rest);
}

addEventListener("DOMContentLoaded", () => poll(() => (document.hidden && !isLocked ? POLL_MS.idle : lookAtStatus())));
document.addEventListener("visibilitychange", () => madeFor().signIn && lookAtStatus()); // A private page can't wait to lock.
