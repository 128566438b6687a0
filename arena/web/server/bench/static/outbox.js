// Keeps in this browser what the server has not yet confirmed, so that it outlasts the tab and the sign-in.
// It is encrypted with a key that the server gives only to its author, so the next person at the computer can't read it.
import { seal, unseal } from "./cipher.js";
import { start } from "./common.js";

const PREFIX = "arena unsaved ";

export const randomId = () => crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);

// A browser's storage may be full, or turned off.
function inStorage(use) {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}

// A letter is never changed, only replaced under a new name. So tabs that share the outbox can't undo each other's work.
export const outbox = {
  put(contents, inPlaceOf) {
    const letter = { ...contents, name: PREFIX + randomId(), time: Date.now(), isStored: true };
    const sealed = seal(start.keys[0], JSON.stringify(letter));
    const isStored = inStorage((storage) => {
      storage.setItem(letter.name, sealed);
      return true;
    });
    if (!isStored) return { ...letter, name: inPlaceOf?.name ?? letter.name, isStored: false }; // An older copy beats none.
    if (inPlaceOf) outbox.remove(inPlaceOf);
    return letter;
  },

  remove: (letter) => inStorage((storage) => storage.removeItem(letter.name)),

  // Gives the letters of whoever is signed in. Other people's are left alone.
  newestFirst() {
    const items = (inStorage(Object.entries) ?? []).filter(([name]) => name.startsWith(PREFIX));
    const opened = items.map(([, sealed]) => start.keys.map((key) => unseal(key, sealed)).find(Boolean));
    return opened.filter(Boolean).map((text) => JSON.parse(text)).sort((one, other) => other.time - one.time);
  },
};
