// The table on the page, with its caption and the round's log. The viewer and the playing page both draw on it.
"use strict";

class Felt {
  // Seats hold links, which may have the focus, so they are made once for a game and never replaced.
  constructor(firstScene) {
    const felt = byId("felt");
    const dice = Math.max(...firstScene.round.hands.map((hand) => hand.length));
    const rows = Math.ceil(Math.sqrt(dice / 7));
    this.seats = firstScene.emptySeats();
    felt.replaceChildren(byId("centre"), ...this.seats);
    felt.dataset.seats = this.seats.length;
    felt.style.setProperty("--dice-down", rows);
    felt.style.setProperty("--dice-across", Math.ceil(dice / rows));
  }

  draw(scene) {
    byId("felt").dataset.step = scene.step.kind;
    this.seats.forEach((box, seat) => scene.fillSeat(box, seat));
    byId("centre").replaceChildren(...scene.centre());
    byId("caption").replaceChildren(...scene.caption());
    byId("rule").replaceChildren(...scene.rules());
    byId("round").textContent = `Round ${scene.round.number}`;
    byId("odds-note").replaceChildren(...scene.oddsNote());
    byId("log").replaceChildren(...scene.log());
    byId("log").scrollTop = byId("log").scrollHeight;
  }
}

const withLabels = (game) => ({ ...game, labels: shortNames(game.bots, game.bots.length === 2 ? 12 : 9) });
