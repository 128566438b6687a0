// Shows the draft's state, and joins it to what happens to the page: closing, hiding, locking and a new token.
import { byId } from "./common.js";
import { compare } from "./versions.js";

const STAYS_WITHOUT_A_TOKEN_MS = 60_000; // after the last key
const WORDS = { saved: "Saved", unsaved: "Saving…", conflict: "Not saved", "too large": "Not saved" };

function troubleOf(draft) {
  const where = draft.isSafe ? "This browser keeps your typing, even if you close the tab" : "This browser can't keep your typing, so download it before you close the tab";
  if (draft.state === "too large") return `${byId("trouble").dataset.tooLarge} ${where}.`;
  if (!draft.failure) return "";
  return `Not saved. ${draft.failure.message} ${where}${draft.failure.status === 401 ? "." : ". It is sent again every few seconds."}`;
}

export function showSaving(draft) {
  if (isLocked) return;
  const { state } = draft;
  const trouble = troubleOf(draft);
  const words = trouble ? "Not saved" : WORDS[state];
  byId("saved").textContent = draft.history.length ? words : "";
  byId("saved").className = words === "Not saved" ? "faulty" : "quiet";
  byId("saved").dataset.state = state;
  byId("conflict").hidden = state !== "conflict";
  byId("trouble").hidden = !trouble;
  byId("sign-in-again").hidden = draft.failure?.status !== 401;
  if (byId("trouble-words").textContent !== trouble) byId("trouble-words").textContent = trouble;
}

export function setUpSaving(draft) {
  let lastKey = Date.now();
  byId("keep-mine").onclick = () => draft.keepMine();
  byId("take-theirs").onclick = () => draft.takeTheirs();
  byId("see-theirs").onclick = () => compare("From the other draft to this one", draft.kept.files, draft.files);
  document.addEventListener("visibilitychange", () => document.hidden && draft.sendNext());
  addEventListener("locked", () => draft.sendNext());
  addEventListener("input", () => (lastKey = Date.now()));
  addEventListener("keydown", (event) => {
    lastKey = Date.now();
    if (event.key !== "s" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault(); // Habit would otherwise save the web page.
    draft.save();
  });
  addEventListener("token-replaced", (event) => {
    if (!draft.isSafe || Date.now() - lastKey < STAYS_WITHOUT_A_TOKEN_MS) event.preventDefault();
  });
  addEventListener("beforeunload", (event) => {
    const isOnlyHere = draft.state === "too large" || (draft.failure && draft.failure.status !== 401);
    if (!isLocked && (isOnlyHere || !draft.isSafe)) event.preventDefault();
  });
  showSaving(draft);
  draft.save();
}
