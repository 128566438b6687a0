// The workbench: joins the editor, the draft and the versions to Try and Enter.
import { areTheSame, asUpload, ask, byId, element, follow, oneAtATime, request, start } from "./common.js";
import { Draft } from "./draft.js";
import { Editor } from "./editor.js";
import { setUpTries } from "./tries.js";
import { Versions, compare } from "./versions.js";

const tabs = [...document.querySelectorAll("[role=tab]")];
const turnMembers = [...document.querySelectorAll("#turn-members dt code")].map((code) => ({
  label: code.textContent.match(/^turn\.(\w+)/)[1],
  info: code.parentElement.nextElementSibling.textContent,
}));
const editor = new Editor(byId("editor"), { onChange: () => draft.changed(), onTry: () => byId("try").click(), turnMembers });
const draft = new Draft(showFiles);
const versions = new Versions({ open, goBack, draftFiles: () => draft.files });
const tries = setUpTries({ editor, draft, showFile, showResults: () => showTab(tabs[0]), refresh, tell, begin });
let state = start;
let keptElsewhere = draft.revision ? [] : structuredClone(start.draft.files); // files that it costs nothing to replace

function showFiles() {
  byId("file").replaceChildren(...draft.files.map((file, at) => new Option(file.path, at)));
  editor.show(draft.files[0]);
  const suffixOf = ({ path }) => path.split(".").pop();
  byId("language").value = Object.keys(start.starters).find((each) => suffixOf(start.starters[each]) === suffixOf(draft.files[0])) ?? "Python";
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
  if (newer.status !== 200) return;
  state = newer;
  draft.catchUp(state.draft);
  showState();
}

// Puts a message, and any report, in the panel of results.
function tell({ message, details, ok }) {
  const note = byId("outcome");
  note.className = `note ${ok === true ? "good" : ok === false ? "bad" : ""}`;
  if (note.textContent !== message) note.textContent = message;
  byId("result").replaceChildren(details ? element("pre", { textContent: details }) : "");
}

function begin(message) {
  showTab(tabs[0]);
  tell({ message });
  byId("outcome").scrollIntoView({ block: "nearest" }); // On a narrow screen it lies below the editor.
}

// Returns whether it passed its check.
async function handIn(address, fields) {
  await refresh();
  const mayBeNew = address === "upload"; // An earlier version is as late or as timely as it was.
  if (mayBeNew && state.late && !(await ask(state.late, "Enter it late"))) return false;
  if (isBehind() && !(await ask(`${lastUploadInWords()} This would take its place. Under Versions you can compare them first.`, "Enter mine"))) return false;
  begin("Handing it in…");
  const receipt = await request(address, fields);
  await refresh();
  if (receipt.report && state.is_last_upload_own) takeAccountOfLastUpload();
  const answer = await follow(receipt, tell);
  tell(answer);
  if (answer.ok) byId("result").prepend(byId("after-entering").content.cloneNode(true));
  await refresh();
  return answer.ok;
}

async function enter() {
  const files = structuredClone(draft.files);
  if (await handIn("upload", asUpload(files))) keptElsewhere = files;
}

async function goBack(number) {
  if (await ask(`Version ${number} will be handed in again, and play in place of your present one. Your draft stays as it is.`, "Go back to it")) {
    await oneAtATime(byId("enter"), () => handIn(`versions/${number}/enter`, []));
  }
}

async function open(files, title, isPlaying) {
  const question = `Opening ${title} replaces your draft. What you haven't entered or downloaded will be lost.`;
  if (!areTheSame(draft.files, keptElsewhere) && !(await ask(question, "Replace my draft"))) return;
  keptElsewhere = files;
  draft.replace(files);
  if (isPlaying) takeAccountOfLastUpload();
  editor.goTo(1);
}

function download() {
  const { path, text } = draft.files[byId("file").value];
  const link = element("a", { href: URL.createObjectURL(new Blob([text])), download: path.split("/").pop() });
  link.click();
  URL.revokeObjectURL(link.href);
}

byId("enter").onclick = () => oneAtATime(byId("enter"), enter);
byId("file").onchange = ({ target }) => showFile(target.value);
byId("open-starter").onclick = () => open([start.starters[byId("language").value]], `the ${byId("language").value} starter`);
byId("download").onclick = download;
byId("see-theirs").onclick = () => compare("From the other draft to this one", draft.other.files, draft.files);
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
addEventListener("keydown", (event) => {
  if (event.key !== "s" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault(); // Habit would otherwise save the web page.
  draft.save();
});

showFiles();
showState();
byId("enter").disabled = false;
tries.begin();
