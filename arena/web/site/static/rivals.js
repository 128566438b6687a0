// Whom a person plays against. Each gives prompts: a `game` so far, which waits for an answer, and perhaps a `lesson`.
"use strict";

// The server or the tutor has said no.
class Refusal extends Error {}
class TableClosed extends Refusal {}
class MovedOn extends Refusal {} // Another tab answered first.

// The lesson is in the address, and the step in the browser's history, so that a reload returns to both.
class Tutor {
  constructor(steps, lesson) {
    Object.assign(this, { steps, at: Math.min(lesson, steps.length) - 1 });
  }

  async prompt() {
    history.replaceState(history.state, "", `#tutorial=${this.at + 1}`);
    const lesson = this.steps[this.at];
    return { game: lesson.game, lesson };
  }

  async answer(move) {
    const wanted = this.steps[this.at].move;
    if (move !== [wanted].flat().join("x")) throw new Refusal(`That is legal, but please ${taskFor(wanted, this.steps[this.at].game)}.`);
    this.at++;
    return this.prompt();
  }

  keepPlace(game, position) {
    history.replaceState({ position }, "");
  }

  // A link to a lesson opens at its last step.
  placeIn() {
    return history.state?.position ?? Infinity;
  }

  leave() {
    history.replaceState(null, "", location.pathname);
  }
}

const ASK_AGAIN_MS = 200;
const TABLE_PATIENCE_MS = 10_000; // The server answers at once, even while the bots are thinking.
const TABLE_KEY = `seat at ${location.pathname}`; // One host may serve several leagues.

// The browser may forbid storage. One can still play, though not return after a reload.
function keptSeat() {
  try {
    return JSON.parse(localStorage.getItem(TABLE_KEY));
  } catch {
    return null;
  }
}

function keepSeat(seat) {
  try {
    localStorage.setItem(TABLE_KEY, JSON.stringify(seat));
  } catch {}
}

// A table on the server. The browser keeps its id and the step last shown, so that a reload returns to both.
class ServedTable {
  constructor() {
    this.id = keptSeat()?.id;
  }

  keepPlace(game, position) {
    keepSeat({ id: this.id, game: game.number, position });
  }

  placeIn(game) {
    const seat = keptSeat();
    return seat?.id === this.id && seat.game === game.number ? seat.position : 0;
  }

  async open(form) {
    const fields = new URLSearchParams([...new FormData(form), ["previous", this.id ?? ""]]);
    this.id = (await this.send("POST", "tables", fields)).table;
    keepSeat({ id: this.id });
  }

  // Asks until the bots have moved.
  async prompt() {
    const { id } = this;
    let shown;
    await poll(async () => {
      shown = await this.send("GET", `tables/${id}`);
      return shown.game || id !== this.id ? null : ASK_AGAIN_MS;
    });
    return shown;
  }

  async answer(move, number) {
    const shown = await this.send("POST", `tables/${this.id}`, new URLSearchParams({ prompt: number, move }));
    return shown.game || shown.table !== this.id ? shown : this.prompt();
  }

  leave() {
    if (this.id) this.send("DELETE", `tables/${this.id}`).catch(() => {}); // Failing that, it ends when idle.
    if (keptSeat()?.id === this.id) keepSeat(null); // Another tab may have sat down at a new table.
    this.id = null;
  }

  async send(method, address, body) {
    const signal = AbortSignal.timeout(TABLE_PATIENCE_MS);
    const response = await fetch(address, { method, body, signal, headers: { Accept: "application/json" } });
    const answer = await response.json();
    if (response.ok) return answer;
    const Kind = { 404: TableClosed, 409: MovedOn }[response.status] ?? Refusal;
    throw new Kind(answer.message);
  }
}

const pause = (ms) => new Promise((resume) => setTimeout(resume, ms));
