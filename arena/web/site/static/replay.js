// The replay viewer's controls. Its address is replay.html?game=ID, with #step=N&seat=N for one moment and view.
"use strict";

const STEP_MS = { roll: 1200, bid: 1300, call: 1500, reveal: 3000 };
const byId = (id) => document.getElementById(id);
const wantedId = (new URLSearchParams(location.search).get("game") ?? byId("viewer").dataset.featured).trim().toLowerCase();

class Viewer {
  constructor(game, ones) {
    Object.assign(this, { game, ones, steps: stepsOf(game), position: 0, seat: null, timer: null });
    this.introduce();
    this.listen();
    this.followAddress();
  }

  introduce() {
    const { id, bots, deal, leg } = this.game;
    byId("title").append(...new Scene(this.game, this.ones, this.steps[0], null).title());
    byId("about").append(`Game ${id} · deal ${deal} · leg ${leg}`);
    document.title = `${bots.join(" v ")} · ${document.title}`;
    byId("view").append(...bots.map((name, seat) => new Option(`${name}'s view`, seat)));
    byId("position").max = this.steps.length - 1;
    byId("felt").dataset.seats = bots.length;
    byId("viewer").hidden = false;
  }

  listen() {
    const rolls = [...this.steps.keys()].filter((at) => this.steps[at].kind === "roll");
    const actions = {
      "previous-round": () => this.jump(rolls.findLast((at) => at < this.position) ?? 0),
      "next-round": () => this.jump(rolls.find((at) => at > this.position) ?? Infinity),
      back: () => this.jump(this.position - 1),
      forward: () => this.jump(this.position + 1),
      play: () => (this.timer ? this.pause() : this.play()),
    };
    for (const [id, action] of Object.entries(actions)) byId(id).addEventListener("click", action);
    byId("position").addEventListener("input", (event) => this.jump(Number(event.target.value)));
    byId("view").addEventListener("change", (event) => this.watch(event.target.value === "all" ? null : Number(event.target.value)));
    byId("link").addEventListener("click", (event) => this.copyLink(event));
    addEventListener("hashchange", () => this.followAddress());
    addEventListener("keydown", (event) => {
      const action = {
        " ": actions.play,
        ArrowLeft: event.shiftKey ? actions["previous-round"] : actions.back,
        ArrowRight: event.shiftKey ? actions["next-round"] : actions.forward,
        Home: () => this.jump(0),
        End: () => this.jump(Infinity),
        v: () => this.watch(this.seat === this.game.bots.length - 1 ? null : (this.seat ?? -1) + 1),
      }[event.key.length === 1 ? event.key.toLowerCase() : event.key];
      const pressesAControl = event.key === " " && event.target.matches("button, select");
      if (!action || pressesAControl || event.altKey || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      action();
    });
  }

  followAddress() {
    const wanted = new URLSearchParams(location.hash.slice(1));
    const seat = Number.parseInt(wanted.get("seat"));
    this.seat = seat in this.game.bots ? seat : null;
    this.jump(Number.parseInt(wanted.get("step")) || 0);
  }

  // Without a clipboard, as over plain HTTP, the link is followed, which puts it in the address bar.
  async copyLink(event) {
    if (!navigator.clipboard) return;
    event.preventDefault();
    const link = byId("link");
    await navigator.clipboard.writeText(link.href).then(() => (link.textContent = "Copied"), () => location.assign(link.href));
  }

  watch(seat) {
    this.seat = seat;
    this.draw();
  }

  jump(position) {
    this.pause();
    this.position = Math.max(0, Math.min(position, this.steps.length - 1));
    this.draw();
  }

  play() {
    this.position = (this.position + 1) % this.steps.length;
    this.draw();
    const { kind } = this.steps[this.position];
    if (kind === "end") return this.pause();
    this.setTimer(setTimeout(() => this.play(), STEP_MS[kind] / byId("speed").value));
  }

  pause() {
    clearTimeout(this.timer);
    this.setTimer(null);
  }

  setTimer(timer) {
    this.timer = timer;
    byId("play").classList.toggle("playing", timer !== null);
    byId("play").setAttribute("aria-label", timer ? "Pause" : "Play");
  }

  draw() {
    const step = this.steps[this.position];
    const scene = new Scene(this.game, this.ones, step, this.seat);
    byId("felt").dataset.step = step.kind;
    for (const seat of document.querySelectorAll(".seat")) seat.remove();
    byId("felt").append(...scene.seats());
    byId("centre").replaceChildren(...scene.centre());
    byId("log").replaceChildren(...scene.log());
    byId("log").scrollTop = byId("log").scrollHeight;
    byId("round").textContent = `Round ${step.round.number + 1} of ${this.game.rounds.length}`;
    byId("odds-note").replaceChildren("Odds are by ", this.seat === null ? "the mover" : scene.name(this.seat), "'s own dice.");
    byId("rounds").replaceChildren(...this.earlierRounds(step.round));
    byId("earlier").hidden = step.round.number === 0;
    byId("position").value = this.position;
    byId("view").value = this.seat ?? "all";
    byId("link").textContent = "Copy a link to this move";
    byId("link").href = `?game=${this.game.id}#step=${this.position}${this.seat === null ? "" : `&seat=${this.seat}`}`;
  }

  // The latest first. Each leads to its reveal.
  earlierRounds(now) {
    return this.steps.flatMap((step, position) => {
      if (step.kind !== "reveal" || step.round.number >= now.number) return [];
      const button = element("button", "", ...new Scene(this.game, this.ones, step, this.seat).summary());
      button.addEventListener("click", () => this.jump(position));
      return [element("li", "", button)];
    }).reverse();
  }
}

function showMissing() {
  byId("missing").hidden = false;
}

// A game's script calls this.
function receiveGames({ ones, games }) {
  const game = games.find((each) => each.id === wantedId);
  if (game) new Viewer(game, ones);
  else showMissing();
}

if (/^[0-9a-f]{12}$/.test(wantedId)) {
  const src = `games/${wantedId.slice(0, byId("viewer").dataset.idDigits)}.js`;
  document.head.append(Object.assign(element("script"), { src, onerror: showMissing }));
} else {
  showMissing();
}
