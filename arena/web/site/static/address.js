// The viewer's address: replay.html?game=ID, with #step=N&seat=N for one moment and view.
"use strict";

// Safari refuses a 101st change of address in 30 seconds, and Firefox has a limit too. These allow 90.
const CHANGES_AT_ONCE = 30;
const MS_A_CHANGE = 500;

class Address {
  constructor(game) {
    Object.assign(this, { game, allowed: CHANGES_AT_ONCE, waiting: null });
    setInterval(() => {
      this.allowed = Math.min(this.allowed + 1, CHANGES_AT_ONCE);
      this.write();
    }, MS_A_CHANGE);
    // A click may lead away, and Back should then return to this very move.
    addEventListener("click", (event) => event.target.closest("a") && this.write(true), true);
  }

  read() {
    const wanted = new URLSearchParams(location.hash.slice(1));
    const seat = Number.parseInt(wanted.get("seat"));
    return { position: Number.parseInt(wanted.get("step")) || 0, seat: seat in this.game.bots ? seat : null };
  }

  of(position, seat) {
    const moment = seat !== null ? `#step=${position}&seat=${seat}` : position ? `#step=${position}` : "";
    return new URL(`?game=${this.game.id}${moment}`, location.href).href;
  }

  // Replaces the page's entry in the history, so that Back leaves the game instead of undoing a step.
  show(position, seat) {
    this.waiting = this.of(position, seat);
    this.write();
  }

  write(urgent = false) {
    if (!this.waiting || (this.allowed <= 0 && !urgent)) return;
    if (this.waiting !== location.href) {
      this.allowed--;
      history.replaceState(null, "", this.waiting);
    }
    this.waiting = null;
  }
}
