// The field on which a class list is dropped, the class's link, and the boxes that tick a whole table.
"use strict";

function dropZoneOf(event) {
  return event.target.closest?.(".drop-zone");
}

function isAFile(event) {
  return event.dataTransfer.types.includes("Files");
}

// A file that misses the field must not open in place of the page.
document.addEventListener("dragover", (event) => {
  if (!isAFile(event)) return;
  event.preventDefault();
  const zone = dropZoneOf(event);
  event.dataTransfer.dropEffect = zone ? "copy" : "none";
  zone?.classList.add("is-aimed-at");
});

document.addEventListener("dragleave", (event) => dropZoneOf(event)?.classList.remove("is-aimed-at"));

document.addEventListener("drop", (event) => {
  if (!isAFile(event)) return;
  event.preventDefault();
  const zone = dropZoneOf(event);
  if (!zone) return;
  zone.classList.remove("is-aimed-at");
  const field = zone.querySelector("[type=file]");
  const firstFile = new DataTransfer();
  firstFile.items.add(event.dataTransfer.files[0]);
  field.files = firstFile.files;
  field.dispatchEvent(new Event("input", { bubbles: true }));
  field.dispatchEvent(new Event("change", { bubbles: true }));
});

function offerEncodings(isNeeded) {
  document.getElementById("encoding").classList.toggle("is-needed", isNeeded);
}

document.addEventListener("change", ({ target }) => {
  if (target.matches(".drop-zone [type=file]") && target.files.length) {
    target.form.elements.encoding.value = "";
    offerEncodings(false);
    target.form.requestSubmit();
  }
  if (target.matches("[data-tick-all]")) {
    for (const box of target.form.querySelectorAll("[name=claims]")) box.checked = target.checked;
  }
});

// A refusal puts the focus on the choice. It must stay in view once that refusal has been cleared.
document.addEventListener("focusin", ({ target }) => {
  if (target.closest("#encoding")) offerEncodings(true);
});

document.getElementById("dialog").addEventListener("close", ({ target }) => {
  if (target.returnValue !== "accept" && target.querySelector("[data-may-be-misread]")) offerEncodings(true);
});

// Behind a proxy, only the browser knows the address that the class's link will have.
function warnOfALocalLink() {
  const isLocal = /^((.+\.)?localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1?\])$/.test(location.hostname);
  document.getElementById("only-here")?.toggleAttribute("hidden", !isLocal);
}

addEventListener("refreshed", warnOfALocalLink);
warnOfALocalLink();
