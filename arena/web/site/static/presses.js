// Makes a double click, a double tap or a double press of a key count once, where a button's next step can't be undone.
"use strict";

const DOUBLE_PRESS_MS = 500;
let lastPress = -Infinity;

function notePress() {
  lastPress = performance.now();
}

function unlessDoublePress(action) {
  if (performance.now() - lastPress < DOUBLE_PRESS_MS) return;
  notePress();
  action();
}
