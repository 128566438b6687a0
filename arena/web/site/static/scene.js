// Draws one step of a game: the seats, the middle of the table, the caption and the round's log.
"use strict";

// Clockwise from the bottom, as areas of the felt's grid.
const SEAT_PLACES = {
  2: "s n", 3: "s nw ne", 4: "s w n e", 5: "s w nw ne e", 6: "s sw nw n ne se", 7: "s sw w nw ne e se", 8: "s sw w nw n ne e se",
};

class Scene {
  // `viewer` is the seat whose dice are shown before a reveal, or null for all.
  constructor(game, step, viewer, showsOdds = true) {
    Object.assign(this, { game, step, viewer, showsOdds, round: step.round });
    this.bids = step.round.bids.slice(0, step.bids);
    this.standing = this.bids.at(-1);
    this.revealed = step.kind === "reveal" || step.kind === "end";
    this.called = this.revealed || step.kind === "call";
  }

  name(seat, text = this.game.labels[seat]) {
    return Object.assign(element("bdi", "", text), { title: this.game.bots[seat] });
  }

  // `game.you` is the seat of the person who plays, if one does.
  whose(seat) {
    return seat === this.game.you ? ["your"] : [this.name(seat), "'s"];
  }

  link(seat, text) {
    const slug = this.game.slugs?.[seat]; // null for a bot that has left the league
    return Object.assign(element("a", "", this.name(seat, text)), slug && { href: `bots/${slug}.html` });
  }

  title() {
    const { bots } = this.game;
    return bots.length === 2 ? [this.link(0, bots[0]), element("i", "", " v "), this.link(1, bots[1])] : [`A table of ${bots.length}`];
  }

  // In the game's words, {0} stands for the name of seat 0, and {bid} for the standing bid.
  told(words) {
    const drawn = (mark) => (mark === "bid" ? drawBid(this.standing) : this.name(Number(mark)));
    return words.split(/\{(\d|bid)\}/).map((part, at) => (at % 2 ? drawn(part) : part));
  }

  // By the dice of the seat that is watching, or else of the one that moves.
  oddsOf(step) {
    return step.odds[this.viewer ?? step.seat];
  }

  get viewerIsOut() {
    return this.viewer !== null && !this.round.hands[this.viewer].length;
  }

  oddsNote() {
    if (!this.showsOdds) return [];
    if (this.viewerIsOut) return [this.name(this.viewer), ` ${this.viewer === this.game.you ? "are" : "is"} out, so the odds are with no dice seen.`];
    return ["Odds are the chance of being right, by ", ...(this.viewer === null ? ["the mover's"] : this.whose(this.viewer)), " own dice."];
  }

  get isYourTurn() {
    return !this.round.isOver && this.step === this.round.steps.at(-1);
  }

  get mover() {
    return this.isYourTurn ? this.game.you : this.step.seat;
  }

  emptySeats() {
    return SEAT_PLACES[this.game.bots.length].split(" ").map((place, seat) => {
      const number = element("small", "", element("span", "", "seat "), seat);
      const label = element("div", "label", ...(this.game.you === undefined ? [number] : []), this.link(seat));
      return element("div", `seat at-${place}`, label, element("div", "hand"), element("div", "speech"));
    });
  }

  // Once the game is over, the dice that its last round cost are gone.
  diceOf(seat) {
    const hand = this.round.hands[seat];
    return this.step.kind === "end" ? hand.slice(0, hand.length - this.round.lost[seat]) : hand;
  }

  fillSeat(box, seat) {
    const hand = this.diceOf(seat);
    box.querySelector(".hand").replaceWith(this.hand(hand, seat));
    box.querySelector(".speech").replaceWith(this.speech(seat));
    box.classList.toggle("moving", seat === this.mover);
    box.classList.toggle("out", !hand.length);
  }

  isOpen(seat) {
    return this.revealed || this.viewer === null || this.viewer === seat;
  }

  // A reveal lights up the dice that count: the face that was bid, and then any that is wild.
  roleOf(die) {
    const { counted } = this.round;
    if (this.step.kind !== "reveal" || !counted.length) return "";
    return ["match", "wild"][counted.indexOf(die)] ?? "miss";
  }

  hand(hand, seat) {
    const open = this.isOpen(seat);
    const dice = open ? hand.map((die) => drawDie(die, this.roleOf(die))) : [];
    return element("div", open ? "hand open" : "hand", ...(hand.length ? [drawCup(hand.length)] : []), element("div", "dice", ...dice));
  }

  speech(seat) {
    const say = (className, ...words) => element("div", "speech", element("span", className, ...words));
    const { hands, lost, fates, caller, callName } = this.round;
    const rank = this.game.words[this.game.ranks?.[seat]];
    if (this.step.kind === "end") return say(seat === this.mover ? "won" : "", rank);
    if (!hands[seat].length) return say("", rank ? `out, ${rank}` : "out");
    if (this.revealed && fates[seat]) return say(lost[seat] > 0 ? "lost" : "won", fates[seat]);
    if (this.called && seat === caller) return say("latest", `${callName}!`);
    if (this.isYourTurn && seat === this.mover) return say("won", "your turn");
    const bid = this.bids.findLast((made) => made.seat === seat);
    if (bid) return say(bid === this.standing ? "latest" : "", drawBid(bid));
    return seat === this.mover ? say("", seat === this.game.you ? "open" : "opens") : element("div", "speech");
  }

  centre() {
    const { kind, seat, above, headline, below } = this.step;
    const middle = element("span", kind === "end" && seat !== null ? "winner" : "", ...this.told(headline));
    const last = this.showsOdds && this.step.odds.length ? this.oddsLine() : this.told(below);
    return [element("p", "", ...this.told(above)), element("p", "headline", middle), element("p", "", ...last)];
  }

  oddsLine() {
    const odds = this.oddsOf(this.step);
    if (this.step.kind === "call") return [`${odds} likely to be right`];
    if (this.viewerIsOut) return [`${odds} likely, with no dice seen`];
    return [`${odds} likely, by `, ...this.whose(this.viewer ?? this.step.seat), " dice"];
  }

  sentence() {
    return this.told(this.step.sentence.replaceAll("\n", " "));
  }

  caption() {
    const hasStars = this.round.hands.flat().some((die) => this.roleOf(die) === "wild");
    return [...this.sentence(), ...(hasStars ? [" ", element("small", "", drawDie(1, "wild"), " is a 1, which counts as any face.")] : [])];
  }

  // The rules that make this step legal or costly, or else those that bind the person's move.
  rules() {
    const words = this.isYourTurn ? this.game.turn_rules : this.step.rules;
    return words ? this.told(words) : [];
  }

  // For a screen reader: the sentence, the dice that have just come into sight, and any rule that is new.
  spoken() {
    const held = (hand, seat) => {
      if (!hand.length) return [];
      return [this.name(seat), seat === this.game.you ? " hold " : " holds ", this.isOpen(seat) ? hand.join(", ") : diceWords(hand.length), ". "];
    };
    const hands = this.round.hands.flatMap(held);
    const words = { roll: [...this.sentence(), " ", ...hands], reveal: [...hands, ...this.sentence()] }[this.step.kind] ?? this.sentence();
    const before = this.round.steps[this.round.steps.indexOf(this.step) - 1];
    const rules = this.isYourTurn || before?.rules !== this.step.rules ? this.rules() : [];
    return element("p", "", ...words, " ", ...rules).textContent.trim();
  }

  // One line for a round that is over.
  summary() {
    return [element("small", "", String(this.round.number)), element("span", "", ...this.told(this.round.summary))];
  }

  log() {
    const { steps, bids, callName } = this.round;
    const soFar = this.step.kind === "end" ? steps : steps.slice(0, steps.indexOf(this.step) + 1);
    return soFar.flatMap((step) => {
      if (step.kind === "roll") return [];
      if (step.kind === "reveal") return step.sentence.split("\n").map((line) => element("li", "outcome", ...this.told(line)));
      const move = step.kind === "bid" ? drawBid(bids[step.bids - 1]) : element("b", "", `${callName}!`);
      const odds = this.showsOdds ? drawOdds(this.oddsOf(step)) : element("span");
      const truth = this.revealed ? step.truth : "";
      return [element("li", step.kind === "bid" ? "move" : "call", this.name(step.seat), move, odds, element("small", `truth ${truth}`, truth))];
    });
  }
}
