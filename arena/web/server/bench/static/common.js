// What the workbench's scripts share: the state that the page came with, requests, and questions to the entrant.
export const byId = (id) => document.getElementById(id);
export const start = JSON.parse(byId("start").textContent);
export const element = (tag, properties) => Object.assign(document.createElement(tag), properties);

const NO_ANSWER = "The server isn't answering.";

// With `fields`, pairs as for FormData, it is a POST. It never throws: a status of 0 means that no answer came.
export async function request(address, fields, options) {
  const body = fields && new FormData();
  if (fields) for (const field of [["proof", start.proof], ...fields]) body.append(...field);
  const headers = { Accept: "application/json", Prefer: "respond-async" };
  try {
    const response = await fetch(address, { method: fields ? "POST" : "GET", body, headers, ...options });
    const answer = await response.json();
    if (response.status === 401) answer.message = "You are no longer signed in. Sign in again in another tab, then reload this one.";
    return { ...answer, status: response.status };
  } catch {
    return { status: 0, ok: false, message: NO_ANSWER };
  }
}

export const asUpload = (files) => files.map(({ path, text }) => ["bot", new Blob([text]), path]);

// Follows a receipt to its report, also through a restart of the server.
export async function follow(answer, onWaiting) {
  const { report } = answer;
  for (let looks = 0; report && [0, 202].includes(answer.status); looks++) {
    onWaiting(answer);
    await new Promise((resolve) => setTimeout(resolve, answer.place > 2 || looks > 30 ? 1000 : 150));
    answer = await request(report);
  }
  return answer;
}

// Gives whether they chose `yes`. The safe answer has the focus.
export function ask(question, yes) {
  const dialog = byId("question");
  dialog.querySelector("p").textContent = question;
  dialog.querySelector("[value=yes]").textContent = yes;
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes"), { once: true }));
}

export const areTheSame = (files, others) =>
  files.length === others.length && files.every((file, at) => file.path === others[at].path && file.text === others[at].text);

// A disabled button would lose the keyboard's focus.
export async function oneAtATime(button, work) {
  if (button.getAttribute("aria-disabled")) return;
  button.setAttribute("aria-disabled", true);
  try {
    await work();
  } finally {
    button.removeAttribute("aria-disabled");
  }
}
