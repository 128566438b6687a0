// A table's building blocks. Strings become text nodes, so a bot's name can never be markup.
"use strict";

const byId = (id) => document.getElementById(id);

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

function shape(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

// Places on a 3 by 3 grid, row by row.
const PIPS = { 1: [4], 2: [2, 6], 3: [2, 4, 6], 4: [0, 2, 6, 8], 5: [0, 2, 4, 6, 8], 6: [0, 2, 3, 5, 6, 8] };
const STAR = "M20 8.5l3.3 7.4 8 .8-6 5.4 1.7 7.9-7-4.1-7 4.1 1.7-7.9-6-5.4 8-.8z";

// At a reveal, `role` is "match", "wild" or "miss". A wild one shows a star.
function drawDie(face, role = "") {
  const pips = PIPS[face].map((at) => shape("circle", { cx: 11 + 9 * (at % 3), cy: 11 + 9 * Math.floor(at / 3), r: 3.6 }));
  return shape(
    "svg",
    { class: `die ${role}`, viewBox: "0 0 40 40", role: "img", "aria-label": role === "wild" ? "wild 1" : face, "data-face": face },
    shape("rect", { x: 1.5, y: 1.5, width: 37, height: 37, rx: 8 }),
    ...(role === "wild" ? [shape("path", { d: STAR })] : pips),
  );
}

const diceWords = (count) => `${count} ${count === 1 ? "die" : "dice"}`;

function drawCup(dice) {
  return shape(
    "svg",
    { class: "cup", viewBox: "0 0 64 64", role: "img", "aria-label": `a cup with ${diceWords(dice)}` },
    shape("path", { class: "leather", d: "M17 6q15-5 30 0l9 48q-24 8-48 0z" }),
    shape("path", { class: "shine", d: "M21 8l5-1-4 46-7-1z" }),
    shape("path", { class: "stitches", d: "M16 14q16 4 32 0" }),
    shape("path", { class: "rim", d: "M8 51q24 7 48 0l2 7q-26 9-52 0z" }),
    shape("text", { x: 32, y: 42 }, String(dice)),
  );
}

const drawBid = (bid) => element("span", "bid", `${bid.quantity} ×`, drawDie(bid.face));

// `odds` is a text such as "56%" or "<1%".
function drawOdds(odds) {
  const filled = element("i");
  filled.style.width = odds.replace(/[<>]/, "");
  return element("span", "odds", element("span", "meter", filled), odds);
}
