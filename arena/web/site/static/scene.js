// Draws one step of a game: the seats, the middle of the table and the round's log.
"use strict";

const CALLS = { challenge: "Challenge!", spot_on: "Spot on!" };
// Clockwise from the bottom, as areas of the felt's grid.
const SEAT_PLACES = {
  2: "s n", 3: "s nw ne", 4: "s w n e", 5: "s w nw ne e", 6: "s sw nw n ne se", 7: "s sw w nw ne e se", 8: "s sw w nw n ne e se",
};

const diceWords = (count) => `${count} ${count === 1 ? "die" : "dice"}`;
const ordinal = (place) => `${place}${["st", "nd", "rd"][place - 1] ?? "th"}`;

class Scene {
  // `viewer` is the seat whose dice are shown before a reveal, or null for all.
  constructor(game, ones, step, viewer) {
    Object.assign(this, { game, ones, step, viewer, round: step.round });
    this.bids = step.round.bids.slice(0, step.bids);
    this.standing = this.bids.at(-1);
    this.revealed = step.kind === "reveal" || step.kind === "end";
    this.called = this.revealed || step.kind === "call";
  }

  name(seat) {
    return element("bdi", "", this.game.bots[seat]);
  }

  link(seat) {
    return Object.assign(element("a", "", this.name(seat)), { href: `bots/${this.game.slugs[seat]}.html` });
  }

  title() {
    const seats = this.game.bots.length;
    return seats === 2 ? [this.link(0), element("i", "", " v "), this.link(1)] : [`A table of ${seats}`];
  }

  names(seats) {
    if (seats.length > 3) return [`${seats.length} bots`];
    return seats.flatMap((seat, at) => [at === 0 ? "" : at === seats.length - 1 ? " and " : ", ", this.name(seat)]);
  }

  // By the dice of the seat that is watching, or else of the one that moves.
  chancesOf(bid, mover) {
    return chances(bid, this.round.hands[this.viewer ?? mover], this.round.total, this.ones);
  }

  chanceOfCall() {
    const { atLeast, exact } = this.chancesOf(this.standing, this.round.caller);
    return this.round.call === "challenge" ? 1 - atLeast : exact;
  }

  get mover() {
    if (this.step.kind === "roll") return this.round.bids[0]?.seat;
    return { bid: this.standing?.seat, call: this.round.caller }[this.step.kind];
  }

  seats() {
    const places = SEAT_PLACES[this.game.bots.length].split(" ");
    return this.round.hands.map((hand, seat) => {
      const box = element("div", `seat at-${places[seat]}`, this.label(seat), this.hand(hand, seat), this.speech(seat));
      box.classList.toggle("moving", seat === this.mover || (this.step.kind === "end" && this.isWinner(seat)));
      box.classList.toggle("out", !hand.length);
      return box;
    });
  }

  isWinner(seat) {
    return this.game.places[seat] === 1 && Math.max(...this.game.places) > 1;
  }

  label(seat) {
    const label = element("div", "label", element("small", "", `seat ${seat}`), this.link(seat));
    label.title = this.game.bots[seat];
    return label;
  }

  hand(hand, seat) {
    const open = this.revealed || this.viewer === null || this.viewer === seat;
    const counted = this.revealed && this.round.call !== "fault";
    const dice = open ? hand.map((die) => drawDie(die, counted ? dieRole(die, this.standing.face, this.ones) : "")) : [];
    return element("div", open ? "hand open" : "hand", ...(hand.length ? [drawCup(hand.length)] : []), element("div", "dice", ...dice));
  }

  speech(seat) {
    const say = (className, ...words) => element("div", "speech", element("span", className, ...words));
    const { hands, losers, call, caller } = this.round;
    if (this.step.kind === "end") return say(this.isWinner(seat) ? "won" : "", this.isWinner(seat) ? "Winner" : ordinal(this.game.places[seat]));
    if (!hands[seat].length) return say("", `out, ${ordinal(this.game.places[seat])}`);
    if (this.revealed && losers.includes(seat)) {
      return say("lost", call === "fault" ? "faults, and is out" : hands[seat].length === 1 ? "loses its last die" : "loses a die");
    }
    if (this.called && seat === caller) return say("latest", CALLS[call]);
    const bid = this.bids.findLast((each) => each.seat === seat);
    if (bid) return say(bid === this.standing ? "latest" : "", drawBid(bid));
    return seat === this.mover ? say("", "opens") : element("div", "speech");
  }

  centre() {
    const lines = (above, middle, below) => [element("p", "", ...above), element("p", "headline", ...middle), element("p", "", ...below)];
    const { number, total, call, caller, count, faults, losers } = this.round;
    const { kind } = this.step;
    if (kind === "roll") return lines([`${diceWords(total)} in play`], [`Round ${number + 1}`], this.mover === undefined ? [] : [this.name(this.mover), " opens"]);
    if (kind === "end") {
      const winner = this.game.bots.findIndex((_, seat) => this.isWinner(seat));
      if (winner < 0) return lines(["No bot could play"], ["No result"], ["The game is not rated"]);
      return lines(["Game over"], [element("span", "winner", this.name(winner))], [`wins with ${diceWords(this.round.hands[winner].length)} left`]);
    }
    if (kind === "bid") {
      const odds = percent(this.chancesOf(this.standing, this.standing.seat).atLeast);
      return lines([this.name(this.standing.seat), " bids"], [drawBid(this.standing)], [`${odds} likely, by `, this.name(this.viewer ?? this.standing.seat), "'s dice"]);
    }
    if (call === "fault") return lines(this.names(losers), [`Fault: ${faults[0].kind}`], [faults[0].detail]);
    if (kind === "call") {
      const words = call === "challenge" ? " challenges" : " says spot on";
      return lines([this.name(caller), words], [drawBid(this.standing)], [`${percent(this.chanceOfCall())} likely to be right`]);
    }
    const bid = this.standing;
    const [ifRight, ifWrong] = call === "challenge" ? ["Caught bluffing", "The bid stands"] : ["Spot on!", "Not spot on"];
    const verdict = losers.includes(caller) ? ifWrong : ifRight;
    return lines(["The bid was ", drawBid(bid)], [`${count} found`], [verdict]);
  }

  // One line for a round that is over.
  summary() {
    const { number, call, caller, losers } = this.round;
    const how = losers.includes(caller)
      ? { challenge: " challenged wrongly", spot_on: " missed a spot on", fault: " faulted" }[call]
      : { challenge: " was caught", spot_on: " was spot on" }[call];
    return [element("small", "", String(number + 1)), ...this.names(call === "spot_on" ? [caller] : losers), how];
  }

  log() {
    const { hands, call, caller, count, faults, losers } = this.round;
    const entries = this.bids.map((bid) => {
      const isTrue = countMatches(hands.flat(), bid.face, this.ones) >= bid.quantity;
      const known = this.revealed || this.viewer === null;
      const truth = element("small", `truth ${known ? isTrue : ""}`, known ? String(isTrue) : "");
      return element("li", "move", this.name(bid.seat), drawBid(bid), drawOdds(this.chancesOf(bid, bid.seat).atLeast), truth);
    });
    if (this.called && call !== "fault") {
      const right = !losers.includes(caller);
      const truth = element("small", `truth ${this.revealed ? right : ""}`, this.revealed ? (right ? "right" : "wrong") : "");
      entries.push(element("li", "call", this.name(caller), element("b", "", CALLS[call]), drawOdds(this.chanceOfCall()), truth));
    }
    if (this.revealed && call !== "fault") {
      const lose = losers.length === 1 ? " loses a die." : " each lose a die.";
      entries.push(element("li", "outcome", `The count is ${count}: `, ...this.names(losers), lose));
    }
    for (const { seat, kind, detail } of this.revealed ? faults : []) {
      entries.push(element("li", "outcome", this.name(seat), ` is out by a ${kind} fault: ${detail}.`));
    }
    return entries;
  }
}
