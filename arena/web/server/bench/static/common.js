// What the workbench's scripts share: the state that the page came with, requests, and questions to the entrant.
if (isLocked) await new Promise(() => {}); // Back has led to somebody else's page, and lock.js has emptied it.

export const byId = (id) => document.getElementById(id);
export const start = JSON.parse(byId("start").textContent);
export const element = (tag, properties) => Object.assign(document.createElement(tag), properties);

addEventListener("locked", () => byId("start").remove());

const NO_ANSWER = "The server isn't answering.";
const SIGNED_OUT = "Your token no longer works. Sign in again, with your new one.";
const PATIENCE_MS = 30_000;
const SLOWEST_BYTES_PER_MS = 20;

// With `fields`, pairs as for FormData, it is a POST. It never throws: a status of 0 means that no answer came in time.
export async function request(address, fields, { patienceMs = PATIENCE_MS, keepalive = false } = {}) {
  const body = fields && new FormData();
  if (fields) for (const field of [["proof", start.proof], ...fields]) body.append(...field);
  const bytes = (fields ?? []).reduce((sum, [, value]) => sum + (value.size ?? 0), 0);
  const signal = AbortSignal.timeout(patienceMs + Math.ceil(bytes / SLOWEST_BYTES_PER_MS));
  const headers = { Accept: "application/json", Prefer: "respond-async" };
  let answer;
  try {
    const response = await fetch(address, { method: fields ? "POST" : "GET", body, headers, keepalive, signal });
    answer = { ...(await response.json()), status: response.status };
  } catch {
    answer = { status: 0, ok: false, message: NO_ANSWER };
  }
  if (isLocked) return new Promise(() => {}); // The page is empty, and nothing more may be put on it.
  if (answer.status === 401) answer.message = SIGNED_OUT;
  return answer;
}

export const asUpload = (files) => files.map(({ path, text }) => ["bot", new Blob([text]), path]);

// Follows a receipt to its report, also through a restart of the server.
export async function follow(answer, onWaiting) {
  const { report } = answer;
  let looks = 0;
  await poll(async () => {
    if (looks++) answer = await request(report);
    if (!report || ![0, 202].includes(answer.status)) return null;
    onWaiting(answer);
    return answer.place > 2 || looks > 30 ? 1000 : 150;
  });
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
