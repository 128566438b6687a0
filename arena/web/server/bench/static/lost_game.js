// Opens a try's lost game in the replay viewer, and adds the draft's prints to the round's log.
"use strict";

class SceneWithPrints extends Scene {
  log() {
    const { prints, printed_first: first, printed_last: last } = this.game;
    const printed = (text) => (text ? [element("li", "printed", element("pre", "", text))] : []);
    const printedAfter = (bids) => printed(prints[`${this.round.number} ${bids}`]);
    let moves = 0;
    const entries = super.log().flatMap((entry) => (entry.matches(".move, .call") ? [entry, ...printedAfter(moves++)] : [entry]));
    // A fault has no entry as a move, so what led up to it goes before the outcome.
    if (this.revealed && !this.round.callName) {
      entries.splice(entries.findIndex((entry) => entry.matches(".outcome")), 0, ...printedAfter(moves));
    }
    return [...printed(this.round.number === 1 && first), ...entries, ...printed(this.step.kind === "end" && last)];
  }
}

class ViewerWithPrints extends Viewer {
  scene(step) {
    return new SceneWithPrints(this.game, step, this.seat);
  }
}

new ViewerWithPrints(JSON.parse(byId("lost-game").textContent));
