// Sends a course site's download in pieces, since it may be larger than one request can be. It builds on console.js and live.js.
"use strict";

const TRIES_FOR_A_PIECE = 4;
const MS_BETWEEN_TRIES = 2000;
const sentSoFar = new WeakMap(); // by file, so that a refusal or a lost connection doesn't mean sending it all again

function fieldsOf(form, values) {
  const fields = new FormData();
  fields.set("proof", form.elements.proof.value);
  for (const [name, value] of Object.entries(values)) fields.set(name, value);
  return fields;
}

function showSending(form, bytesSent, size) {
  const megabytes = (bytes) => (bytes / 2 ** 20).toLocaleString("en", { maximumFractionDigits: 1 });
  const sending = form.querySelector(".sending");
  sending.hidden = false;
  Object.assign(sending.querySelector("progress"), { max: size, value: bytesSent });
  sending.querySelector("p").textContent = `Sent ${megabytes(bytesSent)} of ${megabytes(size)} MB. Keep this page open until all of it is sent.`;
}

// Only an answer that came from the server has `madeAt`.
async function postPatiently(address, fields) {
  let answer;
  let tries = 0;
  await poll(async () => {
    answer = await post(address, fields);
    tries += 1;
    return answer.madeAt || tries === TRIES_FOR_A_PIECE ? null : MS_BETWEEN_TRIES;
  });
  return answer;
}

// Resolves to the refusal that stopped it, or to null once the server has all of the file.
async function sendPieces(form, file) {
  if (!sentSoFar.has(file)) {
    const undated = form.elements.undated?.value ?? "";
    const answer = await post(new URL("begin", form.action), fieldsOf(form, { size: file.size, undated }));
    if (!answer.ok) return answer;
    sentSoFar.set(file, { ticket: answer.message, offset: 0 });
  }
  const sent = sentSoFar.get(file);
  const pieceBytes = Number(form.elements.download.dataset.pieceBytes);
  while (sent.offset < file.size) {
    showSending(form, sent.offset, file.size);
    const piece = file.slice(sent.offset, sent.offset + pieceBytes);
    const answer = await postPatiently(new URL("piece", form.action), fieldsOf(form, { ...sent, piece }));
    if (!answer.ok) return answer;
    sent.offset += piece.size;
  }
  return null;
}

const askBeforeLeaving = (event) => event.preventDefault();

async function importDownload(form, button) {
  const [file] = form.elements.download.files;
  if (form.querySelector("[name=download][aria-invalid]")) sentSoFar.delete(file); // The server has lost what it had.
  clearRefusal(form);
  form.removeAttribute("data-untouched");
  form.setAttribute("aria-busy", "true");
  addEventListener("beforeunload", askBeforeLeaving);
  const refusal = await sendPieces(form, file);
  removeEventListener("beforeunload", askBeforeLeaving);
  form.removeAttribute("aria-busy");
  form.querySelector(".sending").hidden = true;
  if (refusal) return showRefusal(form, refusal);

  const fields = new FormData(form, button);
  fields.delete("download");
  fields.set("ticket", sentSoFar.get(file).ticket);
  fields.set("file_name", file.name);
  await send(form, button, fields);
}

// It listens on the way down, so that console.js doesn't send this form whole.
document.addEventListener(
  "submit",
  (event) => {
    const form = event.target;
    if (form.id !== "import-form") return;
    event.preventDefault();
    event.stopPropagation();
    if (!form.hasAttribute("aria-busy")) importDownload(form, event.submitter);
  },
  { capture: true },
);

// A search box narrows its form's boxes to those that fit, and those that are ticked.
function narrowChoices(search) {
  const wanted = search.value.trim().toLowerCase();
  for (const label of search.form.querySelectorAll(".choices label")) {
    label.hidden = !label.control.checked && !label.textContent.toLowerCase().includes(wanted);
  }
}

document.addEventListener("input", ({ target }) => {
  if (target.matches("[data-narrows]")) narrowChoices(target);
});
document.querySelectorAll("[data-narrows]").forEach(narrowChoices); // Somebody may have typed before this script came.
