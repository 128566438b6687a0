// The workbench: joins the editor, the draft and the versions to Try and Enter.
import { asUpload, ask, byId, element, follow, oneAtATime, request, start } from "./common.js";
import { Draft, fits } from "./draft.js";
import { Editor } from "./editor.js";
import { FaultLines } from "./fault_lines.js";
import { setUpFiles } from "./files.js";
import { setUpSaving, showSaving } from "./saving.js";
import { Tries } from "./tries.js";
import { Versions } from "./versions.js";

const tabs = [...document.querySelectorAll("[role=tab]")];
const turnMembers = [...document.querySelectorAll("#turn-members dt code")].map((code) => ({
  label: code.textContent.match(/^turn\.(\w+)/)[1],
  info: code.parentElement.nextElementSibling.textContent,
}));
const editor = new Editor(byId("editor"), { onChange: typed, onTry: () => byId("try").click(), turnMembers });
const draft = new Draft({ onState: () => showSaving(draft), onFiles: showNewFiles, onEarlierDrafts: refresh });
const versions = new Versions({ open, goBack, bringBack, draftFiles: () => draft.files });
const faultLines = new FaultLines({ editor, draft, showFile });
const tries = new Tries({ draft, faultLines, showResults, open, refresh });
let state = start;

// It stays with the file that was in view, if the draft still has one of that name.
function showFiles(path = byId("file").selectedOptions[0]?.text) {
  byId("file").replaceChildren(...draft.files.map((file, at) => new Option(file.path, at)));
  byId("remove-file").disabled = draft.files.length === 1;
  showFile(Math.max(0, draft.files.findIndex((file) => file.path === path)));
  const suffixOf = ({ path }) => path.split(".").pop();
  byId("language").value = Object.keys(start.starters).find((each) => suffixOf(start.starters[each]) === suffixOf(draft.files[0])) ?? "Python";
  tries.draftChanged();
  faultLines.draftChanged();
}

function typed() {
  draft.changed();
  tries.draftChanged();
  faultLines.draftChanged();
}

function showNewFiles(cameFromElsewhere) {
  showFiles();
  tellOfTheDraft(cameFromElsewhere ? "This is the draft as you last saved it, in another tab or on another machine. If it replaced another, that is kept." : "");
}

function tellOfTheDraft(words) {
  byId("swapped").hidden = !words;
  byId("swapped-words").textContent = words;
}

function showFile(at) {
  byId("file").value = at;
  editor.show(draft.files[at]);
}

function showTab(chosen) {
  for (const tab of tabs) {
    tab.setAttribute("aria-selected", tab === chosen);
    tab.tabIndex = tab === chosen ? 0 : -1;
    byId(tab.getAttribute("aria-controls")).hidden = tab !== chosen;
  }
  if (chosen.id === "history-tab") refresh(); // Ratings move as the league plays.
}

function showState() {
  tries.show(state);
  byId("closed").hidden = !state.closed;
  byId("closed").textContent = `Uploads are closed: ${state.closed}. You can still try a bot.`;
  byId("late").hidden = !state.late;
  byId("late").textContent = state.late ?? "";
  byId("news").hidden = !isBehind();
  byId("news").textContent = `${lastUploadInWords()} Your draft predates that version, which is under Versions.`;
  versions.show(state.versions);
  versions.showEarlierDrafts(state.earlier_drafts);
}

// Whether something was handed in, by a team-mate or from another machine, that this draft takes no account of.
const isBehind = () => state.last_upload > draft.knows_of;
const lastUploadInWords = () => `${state.last_upload_words} on ${localTime(state.last_upload_time)}.`;

function takeAccountOfLastUpload() {
  draft.knows_of = state.last_upload;
  draft.changed();
  showState();
}

async function refresh() {
  const newer = await request("bench/state.json");
  if (newer.status !== 200 || newer.proof !== start.proof) return; // Somebody else may have signed in.
  state = newer;
  draft.hear(state.draft);
  showState();
}

// Puts a message, and any report, in the panel of results.
function tell({ message, details, ok }) {
  const note = byId("outcome");
  note.className = `note ${ok === true ? "good" : ok === false ? "bad" : ""}`;
  if (note.textContent !== message) note.textContent = message;
  byId("result").replaceChildren(details ? element("pre", { textContent: details }) : "");
}

// What Enter last said, and the news of a replaced draft, stay until the next try is sent.
function showResults() {
  showTab(tabs[0]);
  tell({ message: "" });
  tellOfTheDraft("");
}

function begin(message) {
  showTab(tabs[0]);
  tell({ message });
  byId("outcome").scrollIntoView({ block: "nearest" }); // On a narrow screen it lies below the editor.
}

function mayReplaceTheLastUpload() {
  const anothers = state.anothers_upload;
  if (!anothers && !isBehind()) return true;
  const news = anothers ? `${anothers.words} on ${localTime(anothers.time)}.` : lastUploadInWords();
  return ask(`${news} This would take its place. Under Versions you can compare them first.`, "Enter mine");
}

// Puts the cause of a refusal above its report, with a button that leads to its line.
function showFault(files, line) {
  const button = element("button", { className: "button", hidden: true });
  const paragraph = element("p");
  paragraph.append(button);
  byId("result").prepend(element("p", { className: "faulty", textContent: line.error }), paragraph);
  faultLines.pointAt(button, files, line);
}

// Returns whether it passed its check.
async function handIn(address, fields) {
  const sent = structuredClone(draft.files);
  await refresh();
  const mayBeNew = address === "upload"; // An earlier version is as late or as timely as it was.
  if (mayBeNew && state.late && !(await ask(state.late, "Enter it late"))) return false;
  let receipt;
  let replaces;
  do {
    replaces = state.last_upload; // The server refuses it if another has come since.
    if (!(await mayReplaceTheLastUpload())) return false;
    begin("Handing it in…");
    faultLines.unmark();
    receipt = await request(address, [["replaces", replaces], ...fields]);
    await refresh();
    if (receipt.status === 409) tell(receipt);
  } while (receipt.status === 409 && state.last_upload !== replaces);
  if (receipt.report && state.is_last_upload_own) takeAccountOfLastUpload();
  const answer = await follow(receipt, tell);
  tell(answer);
  if (answer.line && mayBeNew) showFault(sent, answer.line);
  if (answer.ok) byId("result").prepend(byId("after-entering").content.cloneNode(true));
  await refresh();
  return answer.ok;
}

const enter = () => handIn("upload", asUpload(draft.files));

async function goBack(number) {
  if (await ask(`Version ${number} will be handed in again, and play in place of your present one. Your draft stays as it is.`, "Go back to it")) {
    await oneAtATime(byId("enter"), () => handIn(`versions/${number}/enter`, []));
  }
}

// Gives whether the files were replaced. What was there goes to the earlier drafts.
async function replaceFiles(files, news, options) {
  const question = "Your draft is too large to be kept, so what you typed since it was last saved would be lost. You can download its files first.";
  if (!fits(draft.files) && !(await ask(question, "Go on"))) return false;
  const isSetAside = draft.needsSettingAside;
  draft.replace(files, options);
  if (isSetAside) tellOfTheDraft(`${news} The draft from before is kept.`);
  return true;
}

async function open(files, title, isPlaying) {
  if (!(await replaceFiles(structuredClone(files), `You opened ${title}.`, { isKeptElsewhere: true }))) return false;
  if (isPlaying) takeAccountOfLastUpload();
  showFile(0);
  editor.goTo(1);
  return true;
}

function bringBack(files) {
  return replaceFiles(files, "You brought back an earlier draft.", { isKeptElsewhere: false });
}

byId("enter").onclick = () => oneAtATime(byId("enter"), enter);
byId("file").onchange = ({ target }) => showFile(target.value);
byId("open-starter").onclick = () => open([start.starters[byId("language").value]], `the ${byId("language").value} starter`);
byId("swapped-close").onclick = () => tellOfTheDraft("");
byId("see-earlier").onclick = () => {
  showTab(byId("history-tab"));
  byId("earlier-drafts").focus();
};
for (const [at, tab] of tabs.entries()) {
  tab.onclick = () => showTab(tab);
  tab.onkeydown = ({ key }) => {
    const step = { ArrowRight: 1, ArrowLeft: -1 }[key];
    if (!step) return;
    const next = tabs.at((at + step) % tabs.length);
    showTab(next);
    next.focus();
  };
}
addEventListener("focus", refresh);

setUpFiles({ draft, showFiles, replaceFiles });
setUpSaving(draft);
showFiles();
showState();
byId("enter").disabled = false;
tries.begin();
