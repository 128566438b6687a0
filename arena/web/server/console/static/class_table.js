// Keeps count of the students who are listed and ticked, and copies their addresses. tables.js sorts and filters them.
// The ticks are in the boxes themselves, which a live update of the page leaves alone.
"use strict";

const MOST_NAMED = 10; // of those who have no address

const classRows = () => [...document.querySelectorAll("#class tbody tr")];
const boxOf = (row) => row.cells[0].firstChild;
const listedRows = () => classRows().filter((row) => !row.hidden);
const tickedRows = () => classRows().filter((row) => boxOf(row).checked);
const counted = (number, one, many) => `${number.toLocaleString("en")} ${number === 1 ? one : many}`;

function showSelection() {
  if (!document.getElementById("class")) return;
  const listed = listedRows();
  const ticked = tickedRows();
  const unlisted = ticked.filter((row) => row.hidden).length;
  let tally = `${counted(listed.length, "student", "students")} listed`;
  if (ticked.length) tally += `, ${ticked.length.toLocaleString("en")} ticked`;
  if (unlisted) tally += ` (${counted(unlisted, "of them is", "of them are")} not in this list)`;
  document.getElementById("tally").textContent = tally;
  document.getElementById("untick").hidden = !ticked.length;

  const button = document.getElementById("copy-addresses");
  button.textContent = `Copy the addresses of those ${ticked.length ? "ticked" : "listed"}`;
  button.disabled = !ticked.length && !listed.length;

  const tickedHere = ticked.length - unlisted;
  const tickAll = document.getElementById("tick-all");
  tickAll.checked = tickedHere > 0 && tickedHere === listed.length;
  tickAll.indeterminate = tickedHere > 0 && tickedHere < listed.length;
}

function elementWith(tag, properties) {
  return Object.assign(document.createElement(tag), properties);
}

function whoHasNoAddress(rows) {
  const names = rows.slice(0, MOST_NAMED).map((row) => row.querySelector(".name").textContent);
  const more = rows.length > MOST_NAMED ? ` and ${rows.length - MOST_NAMED} more` : "";
  return `${counted(rows.length, "student has", "students have")} no address: ${names.join(", ")}${more}.`;
}

// The addresses are also shown, so that they can be copied by hand where the browser refuses.
async function copyAddresses() {
  const rows = tickedRows().length ? tickedRows() : listedRows();
  const addressOf = (row) => row.querySelector(".address").textContent;
  const addresses = [...new Set(rows.map(addressOf).filter(Boolean))];
  const without = rows.filter((row) => !addressOf(row));

  const news = elementWith("div", { className: "addresses" });
  const summary = elementWith("p", { textContent: "Nothing was copied." });
  news.append(summary);
  if (without.length) news.append(elementWith("p", { textContent: whoHasNoAddress(without) }));
  showNews(news);
  if (!addresses.length) return;

  const box = elementWith("div", { className: "to-copy" });
  const button = elementWith("button", { className: "button plain small", textContent: "Copy" });
  button.dataset.copy = "";
  box.append(elementWith("code", { textContent: addresses.join(", ") }), button);
  news.append(box);
  const number = counted(addresses.length, "address", "addresses");
  try {
    await copy(button);
    summary.textContent = `Copied ${number}. Paste into Bcc, so that the students don't see each other's.`;
  } catch {
    summary.textContent = `The browser wouldn't copy the ${number}. Select and copy the text below.`;
  }
}

function tick(rows, isTicked) {
  for (const row of rows) boxOf(row).checked = isTicked;
}

document.addEventListener("change", ({ target }) => {
  if (target.id === "tick-all") tick(listedRows(), target.checked);
  if (target.matches("#class input")) showSelection();
});

document.addEventListener("click", (event) => {
  const target = event.target;
  if (target.id === "copy-addresses") copyAddresses();
  if (target.id === "untick") {
    tick(classRows(), false);
    showSelection();
    document.getElementById("tick-all").focus(); // The button has just gone.
  }
  if (target.dataset.show) {
    event.preventDefault(); // Loading the page anew would lose the ticks.
    keepInAddress({ show: target.dataset.show, q: null, beats: null });
    document.getElementById("students").scrollIntoView();
    document.getElementById("show").focus({ preventScroll: true });
  }
});

for (const change of ["arranged", "refreshed", "popstate"]) addEventListener(change, showSelection);
showSelection();
