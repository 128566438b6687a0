// Keeps the chosen gradebook in the browser, and shows what would be written whenever a choice or a mark changes.
// It builds on console.js.
"use strict";

let gradebook = null; // a copy in memory, since a browser refuses to send a file that has changed on the disk
let stateOfThePreview;
let previewsBegun = 0;
let previewShown; // its HTML
let isSaving = false;

const gradebookForm = () => document.getElementById("gradebook");
const stateOfTheMarks = () => document.getElementById("filling")?.dataset.state;

function gradebookFields() {
  const fields = new FormData(gradebookForm());
  if (gradebook) fields.set("gradebook", gradebook);
  return fields;
}

async function chooseGradebook(file) {
  gradebook = new File([await file.arrayBuffer()], file.name);
  document.getElementById("preview").replaceChildren(); // The choices were for another file.
  previewShown = null;
  await showPreview();
  document.getElementById("column")?.focus();
}

async function showPreview() {
  const form = gradebookForm();
  const thisPreview = ++previewsBegun;
  stateOfThePreview = stateOfTheMarks();
  const answer = await postWhileBusy(form, gradebookFields());
  if (thisPreview !== previewsBegun) return; // A later one knows more.
  clearRefusal(form);
  if (!answer.ok) return showRefusal(form, answer);
  if (answer.html === previewShown) return; // Replacing the button would swallow a click that has begun.
  previewShown = answer.html;
  const focusedId = document.activeElement.id;
  document.getElementById("preview").replaceChildren(elementsOf(answer.html, answer.madeAt));
  if (focusedId) document.getElementById(focusedId)?.focus({ preventScroll: true });
}

async function saveFilledGradebook(button) {
  isSaving = true;
  const answer = await postWhileBusy(gradebookForm(), gradebookFields(), button);
  isSaving = false;
  if (answer.ok) save(answer.download);
  else await showPreview();
  const news = document.createElement("div");
  news.className = answer.ok ? "" : "refusal";
  news.textContent = answer.message;
  showNews(news);
}

document.addEventListener("change", ({ target }) => {
  if (!target.form || target.form !== gradebookForm()) return;
  if (target.type !== "file") showPreview();
  else if (target.files.length) chooseGradebook(target.files[0]);
});

document.addEventListener("submit", (event) => {
  if (event.target !== gradebookForm()) return;
  event.preventDefault();
  // A preview may be under way, since the page asks for them by itself. The server refuses to save what differs from the one in view.
  if (event.submitter && !isSaving) saveFilledGradebook(event.submitter);
});

// Without this, a file that was mended and chosen again under the same name would count as no change.
document.addEventListener("click", ({ target }) => {
  if (target.matches("#gradebook [type=file]")) target.value = "";
});

// A file that is dropped anywhere on the page is the gradebook. The browser would otherwise leave the page to open it.
document.addEventListener("dragover", (event) => {
  if (gradebookForm()) event.preventDefault();
});
document.addEventListener("drop", (event) => {
  const files = event.dataTransfer.files;
  if (!gradebookForm() || !files.length) return;
  event.preventDefault();
  gradebookForm().elements.gradebook.files = files;
  chooseGradebook(files[0]);
});

addEventListener("refreshed", () => {
  if (!gradebookForm()) gradebook = null;
  if (gradebook && stateOfTheMarks() !== stateOfThePreview) showPreview();
});
