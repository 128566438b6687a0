// The controls with which a person moves. They offer only what the referee has said is legal.
"use strict";

const CALLS = ["challenge", "spot_on"];

class Moves {
  // `onMove` gets a bid as "3x4", "challenge" or "spot_on".
  constructor(onMove) {
    this.faces = [1, 2, 3, 4, 5, 6].map((face) => Object.assign(element("input"), { type: "radio", name: "face", value: face }));
    byId("faces").append(...this.faces.map((input) => element("label", "", input, drawDie(Number(input.value)))));
    byId("faces").addEventListener("change", () => this.listQuantities());
    byId("quantity").addEventListener("change", () => {
      this.wanted = Number(byId("quantity").value);
      this.label();
    });
    for (const call of CALLS) byId(call).addEventListener("click", () => this.press(() => onMove(call)));
    // Neither a double click nor a key that is held down may play a move that its owner hasn't seen.
    byId("go").addEventListener("click", (event) => event.detail > 1 || (this.action && unlessDoublePress(() => this.press(this.action))));
    byId("moves").addEventListener("keydown", (event) => event.repeat && event.key === "Enter" && event.preventDefault());
    this.makeBid = () => onMove(`${this.bid.quantity}x${this.bid.face}`);
  }

  // The main button is never disabled, so that the focus has somewhere to stay between turns.
  press(action) {
    byId("go").focus({ preventScroll: true });
    action?.();
  }

  get bid() {
    return { quantity: Number(byId("quantity").value), face: Number(this.faces.find((input) => input.checked).value) };
  }

  // Just the main button, which waits if it has no action.
  only(words, action = null) {
    Object.assign(this, { action, scene: null });
    for (const id of ["bidding", ...CALLS]) byId(id).disabled = true;
    for (const call of CALLS) byId(call).querySelector("small").textContent = "";
    byId("go").replaceChildren(words);
    byId("go").setAttribute("aria-disabled", !action);
  }

  offer(scene) {
    const { raises, calls } = scene.game;
    this.only("No raise is left", raises.length ? this.makeBid : null);
    Object.assign(this, { scene, wanted: 1, least: new Map(raises.map(([quantity, face]) => [face, quantity])) });
    for (const call of calls) byId(call).disabled = false;
    byId("spot_on").firstChild.textContent = scene.game.spot_on_name;
    if (!raises.length) return this.label();
    const bidsOnOnesLast = ([quantity, face]) => (face === 1 && scene.game.avoids_ones ? Infinity : quantity);
    const [, lowestFace] = raises.reduce((lowest, raise) => (bidsOnOnesLast(raise) < bidsOnOnesLast(lowest) ? raise : lowest));
    this.faces.forEach((input, at) => Object.assign(input, { disabled: !this.least.has(at + 1), checked: at + 1 === lowestFace }));
    byId("bidding").disabled = false;
    this.listQuantities();
  }

  listQuantities() {
    const least = this.least.get(this.bid.face);
    const options = Array.from({ length: this.scene.round.total - least + 1 }, (_, more) => new Option(`${least + more} ×`, least + more));
    byId("quantity").replaceChildren(...options);
    byId("quantity").value = Math.max(this.wanted, least);
    this.label();
  }

  label() {
    const { scene } = this;
    if (!scene) return;
    const { choices, calls } = scene.game;
    const odds = (move) => (scene.showsOdds ? ` ${choices[move].odds}` : "");
    if (this.least.size) {
      const bid = `${this.bid.quantity}x${this.bid.face}`;
      byId("go").replaceChildren(`Bid ${choices[bid].words}`, element("small", "", odds(bid)));
    }
    for (const call of calls) byId(call).querySelector("small").textContent = odds(call);
  }
}
