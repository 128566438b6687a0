// The start page can be followed without this. It fills in the site's address and the bot's language, and opens the reader's own system.
"use strict";

// The address stands between single quotes in a shell.
const siteAddress = new URL(".", location.href).href.replace(/\/$/, "").replaceAll("'", "%27");
for (const blank of document.querySelectorAll(".site-address")) blank.replaceWith(siteAddress);
for (const hint of document.querySelectorAll(".address-hint")) hint.remove();

// `arena new` writes the starter of the language that the file's name ends in.
const language = document.getElementById("language");
const linesOfPython = [...document.querySelectorAll(".system :is(pre, code)")].map((block) => [block, block.textContent]);
language.addEventListener("change", () => {
  for (const [block, text] of linesOfPython) block.textContent = text.replaceAll("mybot.py", language.value);
});
document.getElementById("any-language").remove();
document.getElementById("choose-language").hidden = false;

const ownSystem = { Win: "windows", Mac: "macos", Lin: "linux" }[navigator.platform.slice(0, 3)];
document.getElementById(ownSystem)?.setAttribute("open", "");
