// Makes a part of the page like a newer copy of it, by changing only what differs. Focus, scroll and selection then stay.
"use strict";

const keyOf = (node) => `${node.nodeName} ${node.dataset?.key ?? node.id ?? ""}`;

function morph(shown, newer) {
  if (shown.nodeType !== Node.ELEMENT_NODE) {
    if (shown.nodeValue !== newer.nodeValue) shown.nodeValue = newer.nodeValue;
    return;
  }
  const mayHoldTyping = shown.matches("form, input, select") && !shown.closest("form[data-untouched]");
  if (mayHoldTyping || shown.hasAttribute("data-filled-by-script") || shown.isEqualNode(newer)) return;
  for (const name of shown.getAttributeNames()) if (!newer.hasAttribute(name) && name !== "open") shown.removeAttribute(name);
  for (const { name, value } of newer.attributes) if (shown.getAttribute(name) !== value) shown.setAttribute(name, value);

  const spare = new Map();
  for (const child of shown.childNodes) spare.set(keyOf(child), [...(spare.get(keyOf(child)) ?? []), child]);
  const children = [...newer.childNodes].map((child) => {
    const twin = spare.get(keyOf(child))?.shift();
    if (twin) morph(twin, child);
    return twin ?? child;
  });
  for (const left of spare.values()) left.forEach((child) => child.remove());
  children.forEach((child, place) => {
    if (shown.childNodes[place] !== child) shown.insertBefore(child, shown.childNodes[place] ?? null);
  });
}

function morphKeepingFocus(shown, newer) {
  const focused = document.activeElement;
  morph(shown, newer);
  if (focused?.isConnected && focused !== document.activeElement) focused.focus({ preventScroll: true }); // It was moved.
}
