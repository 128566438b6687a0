// Leads a pupil through the controls to a lesson's move, so that the large button is never a wrong one.
"use strict";

// A lesson's move is a bid, as [quantity, face], or the id of a call's button.
function taskFor(move, game) {
  if (!Array.isArray(move)) return `press ${byId(move).firstChild.textContent}`;
  return `bid ${game.choices[move.join("x")].words}`;
}

// Gives the control to use next, and what the large button says until then. A bid that is ready needs neither.
function nextControl(moves, move) {
  if (!Array.isArray(move)) return { control: byId(move), words: "No bid this time" };
  const [quantity, face] = move;
  if (moves.bid.face !== face) return { control: moves.faces[face - 1], words: `Pick the face ${face}` };
  if (moves.bid.quantity !== quantity) return { control: byId("quantity"), words: `Set how many: ${quantity} ×` };
  return null;
}

function stopPointing() {
  document.querySelector(".use-next")?.classList.remove("use-next");
}

// Rings the control to use next. Until the bid is ready, the large button only leads to that control.
function pointTheWay(moves, move) {
  stopPointing();
  const next = nextControl(moves, move);
  if (next) {
    next.control.classList.add("use-next");
    moves.action = () => next.control.focus();
    byId("go").replaceChildren(next.words);
  } else {
    moves.action = moves.makeBid;
    moves.label();
  }
}
