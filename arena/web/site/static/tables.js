// Sorts and filters tables. The listeners are on the document, so they outlast a live update of the page.
"use strict";

function sortTable(heading, order) {
  const table = heading.closest("table");
  const cell = (row) => row.cells[heading.cellIndex];
  const compare = (a, b) =>
    "value" in a.dataset
      ? a.dataset.value - b.dataset.value
      : a.textContent.localeCompare(b.textContent, undefined, { numeric: true });
  const sign = order === "ascending" ? 1 : -1;
  table.tBodies[0].append(...[...table.tBodies[0].rows].sort((a, b) => sign * compare(cell(a), cell(b))));
  table.querySelector("[aria-sort]").removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", order);
}

function filterTable(input) {
  const wanted = input.value.trim().toLowerCase();
  for (const row of document.getElementById(input.dataset.filters).tBodies[0].rows) {
    row.hidden = !row.querySelector(".name").textContent.toLowerCase().includes(wanted);
  }
}

document.addEventListener("click", (event) => {
  const heading = event.target.closest(".sortable th[data-first]");
  if (!heading) return;
  const reversed = { ascending: "descending", descending: "ascending" }[heading.getAttribute("aria-sort")];
  sortTable(heading, reversed ?? heading.dataset.first);
});

document.addEventListener("input", (event) => {
  if (event.target.dataset.filters) filterTable(event.target);
});
