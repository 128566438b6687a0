// Sorts, searches and filters a page's table, and marks the boxes that scroll. The address holds what was chosen, as
// in ?q=zoe&sort=faults&order=descending. The listeners are on the document, so they outlast a live update of the page.
"use strict";

const naturalOrder = new Intl.Collator(undefined, { numeric: true });

// Makes the tables under `root` agree with the address. It need not be in the document.
function arrangeTables(root) {
  const address = new URLSearchParams(location.search);
  for (const table of root.querySelectorAll("table.sortable")) sortTable(table, address.get("sort"), address.get("order"));
  for (const select of root.querySelectorAll("select[data-narrows]")) {
    const wanted = address.get(select.name);
    select.selectedIndex = Math.max(0, [...select.options].findIndex((option) => option.value === wanted));
  }
  for (const input of root.querySelectorAll("input[data-filters]")) searchTable(root, input, address.get("q") ?? "");
  for (const button of root.querySelectorAll("button[data-unfolds]")) foldTable(root, button, address.has("all"));
  for (const select of root.querySelectorAll("select[data-sorts]")) {
    const headings = [...root.querySelectorAll(`#${select.dataset.sorts} th[data-sort]`)];
    const option = (heading) => new Option(heading.firstChild.title || heading.textContent, heading.dataset.sort);
    if (!select.length) select.append(...headings.map(option));
    select.selectedIndex = headings.findIndex((heading) => heading.hasAttribute("aria-sort"));
  }
}

function sortTable(table, column, order) {
  const headings = [...table.querySelectorAll("th[data-sort]")];
  const heading = headings.find((each) => each.dataset.sort === column) ?? headings[0];
  if (order !== "ascending" && order !== "descending") order = heading.dataset.first;
  for (const each of headings) each.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", order);

  const valueOf = (cell) => ("value" in cell.dataset ? Number(cell.dataset.value) : cell.textContent);
  const compare = (a, b) => (typeof a === "number" ? a - b : naturalOrder.compare(a, b));
  const sign = order === "ascending" ? 1 : -1;
  const position = heading.cellIndex;
  const rows = [...table.tBodies[0].rows];
  const keyed = rows.map((row) => ({ row, value: valueOf(row.cells[position]), first: valueOf(row.cells[0]) }));
  // Ties go by the first column, so that a shared address gives the same rows whatever came before.
  keyed.sort((a, b) => sign * compare(a.value, b.value) || compare(a.first, b.first));
  const sorted = keyed.map(({ row }) => row);
  if (sorted.some((row, place) => row !== rows[place])) table.tBodies[0].append(...sorted);
}

const baseLetters = new Intl.Collator("en", { sensitivity: "base" });

// Ignores case and accents. The collator is for the letters that don't come apart, such as ø and ł.
function nameHolds(name, wanted) {
  const plain = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toUpperCase();
  const whole = plain(name);
  const part = plain(wanted);
  if (whole.includes(part)) return true;
  if (/^[ -~]*$/.test(whole + part)) return false; // The collator is slow, and would find nothing more.
  return whole.split("").some((_, start) => baseLetters.compare(whole.slice(start, start + part.length), part) === 0);
}

// A row shows if its `.name` and `.searched` parts hold every word, and its `data-tags` all that the selects ask for.
// One that is `data-aside` shows only when something is asked for.
function searchTable(root, input, text) {
  input.defaultValue = text;
  if (input.value !== text) input.value = text;
  const table = input.dataset.filters;
  const words = text.split(/\s+/).filter(Boolean);
  const selects = [...root.querySelectorAll(`select[data-narrows=${table}]`)];
  const tags = selects.map((select) => select.value).filter(Boolean);

  function fits(row) {
    if (!words.length && !tags.length) return !("aside" in row.dataset);
    if (!tags.every((tag) => row.dataset.tags.split(" ").includes(tag))) return false;
    const parts = [...row.querySelectorAll(".name, .searched")].map((part) => part.textContent);
    return words.every((word) => parts.some((part) => nameHolds(part, word)));
  }

  const rows = [...root.querySelector(`#${table}`).tBodies[0].rows];
  for (const row of rows) row.toggleAttribute("hidden", !fits(row));
  const noMatch = root.querySelector(".no-match");
  const regret = noMatch.dataset.words ?? `No bot's name has “${text.trim()}” in it.`;
  noMatch.textContent = rows.every((row) => row.hidden) ? regret : "";
}

// Laying out a thousand rows takes a browser too long for a sort to feel quick. So the later ones wait to be asked for.
function foldTable(root, button, showsAll) {
  const rows = [...root.querySelector(`#${button.dataset.unfolds}`).tBodies[0].rows].filter((row) => !row.hidden);
  const most = showsAll ? Infinity : Number(button.dataset.after);
  rows.forEach((row, place) => row.toggleAttribute("data-folded", place >= most));
  button.hidden = rows.length <= most;
  button.textContent = `Show the other ${(rows.length - button.dataset.after).toLocaleString("en")}`;
}

function keepInAddress(values) {
  const address = new URL(location);
  for (const [key, value] of Object.entries(values)) {
    if (value) address.searchParams.set(key, value);
    else address.searchParams.delete(key);
  }
  history.replaceState(history.state, "", address);
  arrangeTables(document);
  dispatchEvent(new Event("arranged"));
}

// A phone shows no scroll bar, so a box says itself on which sides it has more.
function markScrollingBoxes() {
  for (const box of document.querySelectorAll(".scroller > .scroll")) {
    const sides = {
      left: box.scrollLeft,
      right: box.scrollWidth - box.clientWidth - box.scrollLeft,
      up: box.scrollTop,
      down: box.scrollHeight - box.clientHeight - box.scrollTop,
    };
    const more = Object.keys(sides).filter((side) => sides[side] > 2).join(" ");
    if (box.parentElement.dataset.more !== more) box.parentElement.dataset.more = more;
  }
}

document.addEventListener("click", (event) => {
  if (event.target.dataset.unfolds) {
    const firstFolded = document.querySelector("tr[data-folded]:not([hidden])");
    keepInAddress({ all: "yes" });
    firstFolded.querySelector("a").focus();
  }
  const heading = event.target.closest(".sortable th[data-sort]");
  if (!heading) return;
  const reversed = { ascending: "descending", descending: "ascending" }[heading.getAttribute("aria-sort")];
  keepInAddress({ sort: heading.dataset.sort, order: reversed ?? heading.dataset.first });
});
document.addEventListener("input", (event) => {
  if (event.target.dataset.filters) keepInAddress({ q: event.target.value });
  if (event.target.dataset.narrows) keepInAddress({ [event.target.name]: event.target.value });
  if (event.target.dataset.sorts) keepInAddress({ sort: event.target.value, order: null });
});
addEventListener("popstate", () => arrangeTables(document));

document.addEventListener("scroll", markScrollingBoxes, { capture: true, passive: true });
addEventListener("resize", markScrollingBoxes);
new MutationObserver(markScrollingBoxes).observe(document.body, { subtree: true, childList: true, attributeFilter: ["data-more"] });

arrangeTables(document);
markScrollingBoxes();
