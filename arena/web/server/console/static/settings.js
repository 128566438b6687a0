// The form of the settings: its presets, the browser's time zone, and what the starter would earn under what is typed.
"use strict";

const MS_AFTER_TYPING = 300;
const MS_BETWEEN_ASKING = 700;
let askings = 0;
let wasToldOfAChange = false;

const settingsForm = () => document.getElementById("settings");

function ownZone() {
  const zone = Intl.DateTimeFormat().resolvedOptions().timeZone ?? "";
  if (zone.includes("/") && !zone.startsWith("Etc/")) return zone;
  const offset = /GMT(\S*)/.exec(new Date().toString())[1]; // Such a zone has no summer time.
  return offset === "+0000" ? "UTC" : offset;
}

function suggestOwnZone() {
  const zone = settingsForm()?.elements.zone;
  if (zone && !zone.defaultValue) zone.defaultValue = ownZone(); // As a default, it gives way to a zone that is saved.
}

function applyPreset(form) {
  const rules = JSON.parse(form.elements.preset.value || "{}");
  for (const [key, value] of Object.entries(rules)) form.elements[key].value = value;
  if (!form.elements.preset.value) document.getElementById("options").open = true;
}

function showMatchingPreset(form) {
  const fits = (option) => Object.entries(JSON.parse(option.value || "{}")).every(([key, value]) => form.elements[key].value === value);
  form.elements.preset.value = [...form.elements.preset.options].find(fits).value;
}

// Points are for a bot that plays, so each of the two follows the other.
function keepBaselineWhole(field) {
  const row = field.closest("[data-baseline]");
  const plays = row?.querySelector("[type=checkbox]");
  if (!plays) return;
  const points = row.querySelector("[inputmode]");
  if (field === points && points.value) plays.checked = true;
  if (field === plays && !plays.checked) points.value = "";
}

function isEdited(field) {
  if (field.type === "checkbox") return field.checked !== field.defaultChecked;
  if (field.matches("select")) return !field.selectedOptions[0].defaultSelected;
  return field.value !== field.defaultValue;
}

// A refusal tells only of the settings that were edited here.
function noteWhatWasTold(form) {
  const now = JSON.parse(document.getElementById("settings-now").dataset.settings);
  const told = JSON.parse(form.elements.told.value || form.elements.shown.value);
  for (const key of Object.keys(told)) {
    const names = key === "deadline" ? [key, "zone"] : [key];
    if (names.some((name) => isEdited(form.elements[name]))) told[key] = now[key] ?? "";
  }
  form.elements.told.value = JSON.stringify(told);
}

// Asks after a pause, and again for as long as the starter plays. A later call takes over.
function askSoon(milliseconds) {
  const asking = ++askings;
  let hasPaused = false;
  poll(() => {
    if (hasPaused) return askAboutTheStarter(asking);
    hasPaused = true;
    return milliseconds;
  });
}

// Gives the milliseconds until it should be asked again, or null.
async function askAboutTheStarter(asking) {
  const form = settingsForm();
  if (asking !== askings || !form || form.querySelector("fieldset:disabled")) return null;
  const answer = await post(`${document.body.dataset.root}console/settings/starter`, new FormData(form));
  if (asking !== askings) return null; // A later one knows more.
  const shown = document.getElementById("starter");
  const newer = shown.cloneNode();
  if (answer.ok) newer.append(elementsOf(answer.html, answer.madeAt));
  else newer.append(`The starter's mark can't be worked out. ${answer.message}`);
  morph(shown, newer);
  return shown.querySelector("[data-playing]") ? MS_BETWEEN_ASKING : null;
}

document.addEventListener("input", ({ target }) => {
  const form = settingsForm();
  if (target.form !== form) return;
  if (target.name === "preset") applyPreset(form);
  else if (target.closest("#options")) showMatchingPreset(form);
  keepBaselineWhole(target);
  askSoon(MS_AFTER_TYPING);
});

document.addEventListener("click", ({ target }) => {
  if (target.matches("[data-try-again]")) askSoon(0);
});

// A field that is folded away can't show the browser's own complaint.
document.addEventListener("invalid", ({ target }) => target.closest("details")?.setAttribute("open", ""), true);

// Once they have been told of somebody else's change, the same form may replace it.
document.addEventListener("changed-meanwhile", () => {
  wasToldOfAChange = true;
});

addEventListener("refreshed", () => {
  const form = settingsForm();
  if (!form) return;
  if (wasToldOfAChange) noteWhatWasTold(form);
  wasToldOfAChange = false;
  suggestOwnZone();
  if (form.querySelector("[data-playing]")) askSoon(0);
});

suggestOwnZone();
askSoon(0);
