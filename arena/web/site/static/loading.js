// Loads the game that the address names, or says why it can't be shown.
"use strict";

const { featured, idDigits, live } = byId("viewer").dataset;
const wantedId = (new URLSearchParams(location.search).get("game") ?? featured).trim().toLowerCase();

// `problem` is the id of one of the page's explanations, or null for none.
function explain(problem) {
  for (const each of document.querySelectorAll(".problem")) each.hidden = each.id !== problem;
}

// A game's script calls this.
function receiveGames({ games, ...tables }) {
  const game = games.find((each) => each.id === wantedId);
  explain(game ? null : "missing");
  if (game) new Viewer({ ...game, ...tables });
}

// A script that fails doesn't say why. Only a live site can be asked whether it has the game.
async function isUnknown(address) {
  if (!live) return false;
  return fetch(address, { method: "HEAD" }).then((response) => response.status === 404, () => false);
}

let loading = false;

function load() {
  if (loading) return;
  loading = true;
  const src = `games/${wantedId.slice(0, idDigits)}.js`;
  const script = Object.assign(element("script"), { src });
  // A file that was cut short loads too, but calls nothing.
  script.onload = script.onerror = async () => {
    script.remove();
    if (byId("viewer").hidden && byId("missing").hidden) explain((await isUnknown(src)) ? "missing" : "failed");
    loading = false;
  };
  document.head.append(script);
}

byId("retry").addEventListener("click", () => {
  byId("retried").textContent = `Tried again at ${new Date().toLocaleTimeString()}.`;
  load();
});
if (/^[0-9a-f]{12}$/.test(wantedId)) load();
else explain(wantedId || featured ? "malformed" : "unplayed");
