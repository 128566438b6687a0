// Locks a private page once its browser is no longer signed in as it was when the page was made.
// Locking empties the page at once, and then leaves it, so that its scripts' memory goes too. live.js brings the news.
"use strict";

const signOuts = new BroadcastChannel("arena sign-outs");
let isLocked = false;

// Gives { signIn, home } for a private page. `home` is where its reader signs in.
const madeFor = (page = document) => page.querySelector("main").dataset;
const homeOf = () => madeFor().home ?? "upload";

function lock() {
  if (isLocked) return;
  isLocked = true;
  dispatchEvent(new Event("locked"));
  const note = Object.assign(document.createElement("p"), { className: "note", textContent: "This page was locked at sign-out. " });
  note.append(Object.assign(document.createElement("a"), { href: document.body.dataset.root + homeOf(), textContent: "Sign in again" }));
  for (const part of document.querySelectorAll("dialog, [data-private], #activity li")) part.remove();
  document.querySelector("main").replaceChildren(note);
  document.title = "Locked";
}

// A page whose token has been replaced may stay while somebody needs it: to copy the new token, or to go on typing.
function mayStay(status) {
  const isOnlyReplaced = !status.sign_in && status.cookies.includes(madeFor().signIn);
  if (!isOnlyReplaced) return false;
  if (document.querySelector("form[aria-busy], dialog[open] [data-shown-once]")) return true;
  return !dispatchEvent(new Event("token-replaced", { cancelable: true }));
}

// Gives whether the page is locked.
function lockIfSignedOut(status) {
  const { signIn } = madeFor();
  if (signIn && signIn !== status.sign_in && !mayStay(status)) lock();
  document.body.hidden = false;
  if (!isLocked) return false;
  const isSomebodyElse = status.sign_in && !status.cookies.includes(signIn); // A token that was only replaced leaves its cookie.
  const isSignOutUnderWay = signIn === status.sign_in;
  if (!isSignOutUnderWay) location.replace(document.body.dataset.root + (isSomebodyElse ? "index.html" : homeOf()));
  return true;
}

// The other tabs lock even if they are hidden, or the server has stopped answering.
addEventListener("submit", ({ target }) => target.matches("[action$=sign-out]") && signOuts.postMessage(madeFor().signIn));
signOuts.onmessage = ({ data }) => data === madeFor().signIn && lock();

// A report needs only its address, so Back would fetch it again. Its place in the history remembers whose it was.
function lockIfOfAnother() {
  const cameByBack = performance.getEntriesByType("navigation")[0]?.type === "back_forward";
  const earlier = cameByBack ? history.state?.signIn : undefined;
  const { signIn } = madeFor();
  if (earlier && earlier !== signIn) {
    delete madeFor().signIn;
    lock();
  } else if (signIn) {
    history.replaceState({ signIn }, "");
  }
}

// Some browsers keep a whole page for Back. It stays out of sight until the server has said who is signed in.
addEventListener("pagehide", ({ persisted }) => persisted && madeFor().signIn && (document.body.hidden = true));

lockIfOfAnother();
