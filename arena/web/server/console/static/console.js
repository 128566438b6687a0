// Sends the console's forms without leaving the page, so that a refusal loses nothing that was typed or chosen.
// routing.py makes the answers. The listeners are on the document, so they outlast a live update of the page.
"use strict";

const NEWS_FOR_THE_NEXT_PAGE = "arena console news";
const NO_ANSWER = "The server didn't answer, so this may not have been saved. What you typed is still here: try again in a moment.";

// Makes elements of the server's HTML. Its addresses start from where it was made, which is not this page.
function elementsOf(html, madeAt) {
  const template = document.createElement("template");
  template.innerHTML = html;
  for (const attribute of ["href", "action"]) {
    for (const element of template.content.querySelectorAll(`[${attribute}]`)) {
      element.setAttribute(attribute, new URL(element.getAttribute(attribute), madeAt));
    }
  }
  showLocalTimes(template.content);
  spellOutAddresses(template.content);
  return template.content;
}

function spellOutAddresses(root) {
  for (const link of root.querySelectorAll("a[data-spell-out]")) {
    link.textContent = new URL(link.getAttribute("href"), location);
  }
}

async function post(address, fields) {
  try {
    const response = await fetch(address, { method: "POST", body: fields, headers: { Accept: "application/json" } });
    return { ...(await response.json()), madeAt: response.url };
  } catch {
    return { ok: false, message: NO_ANSWER };
  }
}

function showRefusal(form, answer) {
  const refusal = document.createElement("div");
  refusal.className = "refusal";
  refusal.id = `refusal-${performance.now()}`;
  refusal.setAttribute("role", "alert");
  refusal.append(answer.html ? elementsOf(answer.html, answer.madeAt) : answer.message);
  if (answer.seen) form.elements.seen.value = answer.seen;
  if (answer.seen) form.dispatchEvent(new Event("changed-meanwhile", { bubbles: true }));
  if (!form.isConnected || form.matches(".inline")) return showNews(refusal);

  const field = [...form.elements].find((element) => element.name === answer.field && element.type !== "hidden");
  if (!field) {
    form.append(refusal);
    return refusal.scrollIntoView({ block: "nearest" });
  }
  (field.closest("label") ?? field).after(refusal);
  field.setAttribute("aria-invalid", "true");
  field.setAttribute("aria-describedby", refusal.id);
  field.closest("details")?.setAttribute("open", "");
  field.focus();
}

function clearRefusal(form) {
  for (const refusal of form.querySelectorAll(".refusal")) refusal.remove();
  for (const field of form.querySelectorAll("[aria-invalid]")) {
    field.removeAttribute("aria-invalid");
    field.removeAttribute("aria-describedby");
  }
}

function showNews(contents) {
  const news = document.getElementById("news");
  news.hidden = false;
  news.querySelector("[role=status]").replaceChildren(contents);
}

// Resolves when the dialog is closed, to whether its preview was accepted.
function showDialog(answer) {
  const dialog = document.getElementById("dialog");
  const [accept, close] = dialog.querySelectorAll("form[method=dialog] button");
  dialog.querySelector("h2").textContent = answer.accept ? "This is what would happen" : "Done";
  dialog.querySelector(".contents").replaceChildren(elementsOf(answer.html, answer.madeAt));
  accept.hidden = !answer.accept;
  accept.textContent = answer.accept;
  close.textContent = answer.accept ? "Cancel" : "Close";
  dialog.returnValue = "";
  if (answer.accept) dialog.querySelectorAll(".notice :is(form, a)").forEach((step) => step.remove()); // They come afterwards.
  if (!dialog.open) dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => resolve(dialog.returnValue === "accept"), { once: true });
  });
}

function save({ name, base64 }) {
  const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([bytes]));
  link.download = name;
  link.click();
}

async function postWhileBusy(form, fields, button) {
  const address = button?.getAttribute("formaction") ?? form.getAttribute("action");
  form.setAttribute("aria-busy", "true");
  const answer = await post(address, fields);
  form.removeAttribute("aria-busy");
  return answer;
}

// Sends a form, and again if its preview is accepted. A script may add `fields` of its own.
async function send(form, button, fields = new FormData(form, button)) {
  const wasUntouched = form.hasAttribute("data-untouched");
  form.removeAttribute("data-untouched");
  clearRefusal(form);
  let answer = await postWhileBusy(form, fields, button);
  if (answer.accept) {
    if (!(await showDialog(answer))) return form.toggleAttribute("data-untouched", wasUntouched);
    fields.set("accept", "yes");
    answer = await postWhileBusy(form, fields, button);
  }
  if (!answer.ok) {
    showRefusal(form, answer);
    if (form.matches(".inline")) form.setAttribute("data-untouched", "");
    return refreshPage().catch(() => {}); // It shows what somebody else may have changed.
  }
  form.setAttribute("data-untouched", "");
  await showSuccess(form, answer);
}

async function showSuccess(form, answer) {
  if (answer.download) save(answer.download);
  if (answer.go_to) {
    sessionStorage.setItem(NEWS_FOR_THE_NEXT_PAGE, JSON.stringify({ html: answer.html, madeAt: answer.madeAt }));
    return location.assign(document.body.dataset.root + answer.go_to);
  }
  document.getElementById("news").hidden = true;
  if (answer.needs_dialog) await showDialog(answer); // The page waits, since it may lock while a new token is in view.
  await refreshPage().catch(() => {}); // live.js tells of a server that is lost.
  form.reset();
  if (!answer.needs_dialog && answer.html) showNews(elementsOf(answer.html, answer.madeAt));
}

async function copy(button) {
  const text = button.previousElementSibling;
  getSelection().selectAllChildren(text);
  // A page that came over plain HTTP has no `clipboard`.
  if (navigator.clipboard) await navigator.clipboard.writeText(text.textContent);
  else document.execCommand("copy");
  button.textContent = "Copied";
}

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (!form.matches("[data-action]")) return;
  event.preventDefault();
  if (!form.hasAttribute("aria-busy")) send(form, event.submitter);
});

// A live update leaves alone a form in which somebody has typed.
document.addEventListener("input", ({ target }) => target.form?.removeAttribute("data-untouched"));

document.addEventListener("click", ({ target }) => {
  if (target.matches("[data-copy]")) copy(target);
  if (target.matches("#news > button")) target.parentElement.hidden = true;
});

document.addEventListener("keydown", ({ key }) => {
  if (key === "Escape") document.getElementById("news").hidden = true;
});

addEventListener("refreshed", () => spellOutAddresses(document));
spellOutAddresses(document);

const newsFromTheLastPage = JSON.parse(sessionStorage.getItem(NEWS_FOR_THE_NEXT_PAGE));
sessionStorage.removeItem(NEWS_FOR_THE_NEXT_PAGE);
if (newsFromTheLastPage?.html) showNews(elementsOf(newsFromTheLastPage.html, newsFromTheLastPage.madeAt));
