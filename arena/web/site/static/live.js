// On a served site: shows how background play is going, and keeps the league table up to date.
"use strict";

const POLL_MS = { playing: 1000, stalled: 4000, idle: 4000 };
const banner = document.getElementById("progress");
let revisionShown = document.querySelector("main").dataset.revision;

function showProgress({ state, games, games_planned: planned }) {
  const counts = `${games.toLocaleString("en")} of ${planned.toLocaleString("en")} games`;
  const bar = banner.querySelector("progress");
  const words = {
    playing: games < planned ? `Playing: ${counts}` : "Getting ready to play…",
    stalled: "Play is on hold. The organiser's log says why.",
    idle: `Played so far: ${counts}`,
    lost: "The server isn't answering. Trying again…",
  };
  banner.hidden = state === "idle" && games === planned;
  banner.querySelector("span").textContent = words[state];
  bar.hidden = games === planned;
  Object.assign(bar, { max: planned || 1, value: games });
}

async function get(address) {
  const response = await fetch(address, { headers: { Accept: "text/html" } });
  if (!response.ok) throw new Error(response.statusText);
  return response;
}

// The reader's order, search and place in the page are kept.
async function refreshPage() {
  const page = new DOMParser().parseFromString(await (await get(location.pathname)).text(), "text/html");
  const sorted = document.querySelector("#standings [aria-sort]");
  const search = document.getElementById("find");
  const wasTyping = search === document.activeElement;
  const scrolled = document.querySelector(".scroll")?.scrollLeft;
  document.querySelector("main").replaceWith(page.querySelector("main"));
  const heading = sorted && document.getElementById("standings")?.rows[0].cells[sorted.cellIndex];
  if (heading) sortTable(heading, sorted.getAttribute("aria-sort"));
  if (search && document.getElementById("find")) {
    document.getElementById("find").replaceWith(search);
    filterTable(search);
    if (wasTyping) search.focus({ preventScroll: true });
  }
  document.querySelector(".scroll")?.scrollTo(scrolled, 0);
}

async function poll() {
  let status = { state: "idle" };
  try {
    if (!document.hidden) {
      status = await (await get(`${document.body.dataset.root}status.json`)).json();
      showProgress(status);
      if (revisionShown !== undefined && revisionShown !== status.revision) {
        await refreshPage();
        revisionShown = document.querySelector("main").dataset.revision;
      }
    }
  } catch {
    showProgress({ state: "lost", games: 0, games_planned: 0 });
  }
  setTimeout(poll, POLL_MS[status.state]);
}

poll();
