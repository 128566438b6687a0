// The replay viewer's controls.
"use strict";

const STEP_MS = { roll: 1200, bid: 1300, call: 1500, reveal: 5000 };
const LINK_WORDS = "Copy a link to this move";

class Viewer {
  constructor(game) {
    Object.assign(this, { game: withLabels(game), steps: stepsOf(game), position: 0, seat: null, timer: null });
    this.address = new Address(game);
    this.introduce();
    this.layTable();
    this.listRounds();
    this.listen();
    this.followAddress();
  }

  scene(step) {
    return new Scene(this.game, step, this.seat);
  }

  introduce() {
    const { id, bots, labels, deal, leg, tie } = this.game;
    const scene = this.scene(this.steps[0]);
    byId("title").append(...scene.title());
    byId("about").append(`Game ${id} · dice set ${deal + 1}, seating ${leg + 1} of ${bots.length}`);
    if (tie) byId("about").prepend(Object.assign(element("a", "", "← Back to the tie"), { href: tie }), " · ");
    document.title = `${bots.join(" v ")} · ${document.title}`;
    byId("view").append(...labels.map((label, seat) => new Option(`${label}'s view`, seat)));
    byId("full-names").append(...bots.map((name, seat) => element("li", "", element("small", "", `seat ${seat} `), scene.link(seat, name))));
    byId("full-names").hidden = bots.length === 2 || labels.every((label, seat) => label === bots[seat]);
    byId("position").max = this.steps.length - 1;
    byId("viewer").hidden = false;
  }

  layTable() {
    this.felt = new Felt(this.scene(this.steps[0]));
    // The table takes the height that is left under the page's heading, which a style sheet can't measure.
    const area = byId("play-area");
    const fit = () => area.style.setProperty("--above", `${area.getBoundingClientRect().top + scrollY}px`);
    fit();
    new ResizeObserver(() => requestAnimationFrame(fit)).observe(document.body);
    // On a low screen there is no room for the heading too.
    new ResizeObserver(() => area.scrollIntoView({ block: "nearest" })).observe(area);
  }

  // Each leads to its reveal, and is hidden until that has been shown. New ones appear at the end, so that none moves from under the pointer.
  listRounds() {
    this.rounds = this.steps.flatMap((step, position) => {
      if (step.kind !== "reveal") return [];
      const button = element("button", "", ...this.scene(step).summary());
      button.addEventListener("click", () => this.jump(position));
      return [{ position, item: element("li", "", button) }];
    });
    byId("rounds").append(...this.rounds.map(({ item }) => item));
  }

  listen() {
    const rolls = [...this.steps.keys()].filter((at) => this.steps[at].kind === "roll");
    const actions = {
      start: () => this.jump(0),
      end: () => this.jump(Infinity),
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
    addEventListener("pagehide", () => this.pause());
    addEventListener("keydown", (event) => {
      const action = {
        " ": () => event.repeat || actions.play(),
        ArrowLeft: event.shiftKey ? actions["previous-round"] : actions.back,
        ArrowRight: event.shiftKey ? actions["next-round"] : actions.forward,
        Home: actions.start,
        End: actions.end,
        v: () => this.watch(this.seat === this.game.bots.length - 1 ? null : (this.seat ?? -1) + 1),
      }[event.key.length === 1 ? event.key.toLowerCase() : event.key];
      const movesInText = event.target === byId("link-text") && event.key !== " ";
      if (!action || movesInText || event.altKey || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      action();
    });
    // Some browsers press the button that has the focus when Space is let go.
    addEventListener("keyup", (event) => event.key === " " && event.preventDefault());
  }

  followAddress() {
    const { position, seat } = this.address.read();
    this.seat = seat;
    this.jump(position);
  }

  // Over plain HTTP there is no clipboard, and elsewhere it may be refused. The link is then shown, selected.
  async copyLink(event) {
    event.preventDefault();
    this.pause();
    try {
      await navigator.clipboard.writeText(byId("link").href);
      byId("link").textContent = "Copied";
    } catch {
      byId("shown-link").hidden = false;
      byId("link-text").focus();
      byId("link-text").select();
    }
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
    const scene = this.scene(this.steps[this.position]);
    this.felt.draw(scene);
    byId("heard").textContent = scene.spoken();
    this.showEarlierRounds();
    byId("position").setAttribute("aria-valuetext", `Round ${scene.round.number}, step ${this.position + 1}`);
    byId("position").value = this.position;
    if (byId("view").value !== String(this.seat ?? "all")) byId("view").value = this.seat ?? "all";
    if (byId("link").textContent !== LINK_WORDS) byId("link").textContent = LINK_WORDS;
    byId("link").href = byId("link-text").value = this.address.of(this.position, this.seat);
    this.address.show(this.position, this.seat);
  }

  showEarlierRounds() {
    for (const { position, item } of this.rounds) item.hidden = position > this.position && !item.matches(":focus-within");
    const list = byId("rounds");
    if (!list.matches(":hover, :focus-within")) list.scrollTop = list.scrollHeight;
  }
}
