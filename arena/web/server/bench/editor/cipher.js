// Encrypts what the workbench keeps in the browser. The browser's own cipher is missing on a site without HTTPS,
// and answers too late for a tab that is closing.
import { xchacha20poly1305 } from "@noble/ciphers/chacha.js";
import { bytesToHex, hexToBytes, managedNonce } from "@noble/ciphers/utils.js";

const cipherOf = (key) => managedNonce(xchacha20poly1305)(hexToBytes(key));

export const seal = (key, text) => bytesToHex(cipherOf(key).encrypt(new TextEncoder().encode(text)));

// Gives null for what was sealed with another key.
export function unseal(key, sealed) {
  try {
    return new TextDecoder().decode(cipherOf(key).decrypt(hexToBytes(sealed)));
  } catch {
    return null;
  }
}
