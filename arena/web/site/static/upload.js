// The forms work without this. It adds the page's address and scheme, early word of a file that is too large,
// and a way to stop an upload.
"use strict";

addEventListener("submit", ({ target }) => target.elements.scheme && (target.elements.scheme.value = location.protocol), true);

// A live update may put a new form in the page, so the listeners are on the window.
addEventListener("change", ({ target }) => {
  if (!target.matches("#upload [name=bot]")) return;
  const megabytes = Number(target.form.dataset.megabytes);
  const size = [...target.files].reduce((sum, each) => sum + each.size, 0);
  target.setCustomValidity(size > megabytes * 2 ** 20 ? `A bot can be at most ${megabytes} MB here.` : "");
});

const STOPPED = "The upload was stopped before the server answered. Unless it is listed on your bot's page, send the file again.";

// A page is never told that the browser has stopped sending a form, so this sends it. The chosen files then stay, too.
async function sendUpload(form) {
  const [send, stop] = form.querySelectorAll("button");
  const notSent = form.querySelector("#not-sent");
  const { textContent } = send;
  const sending = new AbortController();
  Object.assign(send, { disabled: true, textContent: "Sending…" });
  Object.assign(stop, { hidden: false, onclick: () => sending.abort() });
  notSent.hidden = true;
  try {
    const headers = { Accept: "application/json" };
    const response = await fetch(form.action, { method: "POST", body: new FormData(form), headers, signal: sending.signal });
    if (response.redirected) location.assign(response.url);
    else Object.assign(notSent, { textContent: (await response.json()).message, hidden: false });
  } catch {
    Object.assign(notSent, { textContent: STOPPED, hidden: false });
  }
  Object.assign(send, { disabled: false, textContent });
  stop.hidden = true;
}

addEventListener("submit", (event) => {
  if (event.target.id !== "upload") return;
  event.preventDefault();
  sendUpload(event.target);
});

function showAddress() {
  const form = document.getElementById("upload");
  if (!form) return;
  const address = document.getElementById("address");
  address.textContent ||= form.action;
  document.getElementById("terminal").hidden = false;
}

addEventListener("refreshed", showAddress);
showAddress();
