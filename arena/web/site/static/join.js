// A second click on Join would make a second claim, which contests the first.
"use strict";

addEventListener("submit", ({ target }) => {
  const button = target.querySelector("button");
  button.disabled = true;
  addEventListener("pageshow", () => button.removeAttribute("disabled"), { once: true });
});
