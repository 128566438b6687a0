// Shortens the names at a table so that each fits its seat, and no two read the same.
"use strict";

// Each way to cut keeps `kept` letters. A later way is used only for names that the earlier ones leave alike.
const CUTS = [
  function keepEnds(letters, kept) {
    const tail = Math.floor(kept / 2);
    return [...letters.slice(0, kept - tail), "…", ...letters.slice(letters.length - tail)].join("");
  },
  function keepDifference(letters, kept, { differsAt }) {
    const head = Math.min(Math.floor(kept / 2), differsAt);
    const from = Math.max(head, differsAt - 1);
    const to = from + kept - head;
    return [...letters.slice(0, head), from > head ? "…" : "", ...letters.slice(from, to), to < letters.length ? "…" : ""].join("");
  },
  function addSeat(letters, kept, { seat }) {
    return `${letters.slice(0, kept).join("")}… #${seat}`;
  },
];

// `room` is in ems of the page's bold type.
function shortNames(names, room) {
  const ruler = document.createElement("canvas").getContext("2d");
  ruler.font = `700 16px ${getComputedStyle(document.body).fontFamily}`;
  const fits = (text) => ruler.measureText(text).width <= 16 * room;

  function shorten(cut, seat, alike) {
    const letters = [...names[seat]];
    const differences = alike.map((other) => letters.findIndex((letter, at) => letter !== [...other][at]));
    const facts = { seat, differsAt: Math.max(0, ...differences) };
    let kept = letters.length - 1;
    while (kept > 2 && !fits(cut(letters, kept, facts))) kept--;
    return cut(letters, kept, facts);
  }

  return CUTS.reduce((labels, cut) => labels.map((label, seat) => {
    const alike = names.filter((_, other) => other !== seat && labels[other] === label);
    return fits(names[seat]) || (fits(label) && !alike.length) ? label : shorten(cut, seat, alike);
  }), names);
}
