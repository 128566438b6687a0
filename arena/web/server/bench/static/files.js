// Adds, renames, removes and downloads the draft's files.
import { ask, byId, element, start } from "./common.js";

function problemWith(path, others) {
  const parts = path.split("/");
  if (parts.some((part) => ["", ".", ".."].includes(part)) || /[\\:*?"<>|\p{C}]/u.test(path)) {
    return "Give a name such as helper.py or data/table.json, with none of \\ : * ? \" < > | in it.";
  }
  const asFolder = (name) => `${name.toLowerCase()}/`;
  const clash = others.find((file) => asFolder(file.path).startsWith(asFolder(path)) || asFolder(path).startsWith(asFolder(file.path)));
  return clash ? `That name clashes with ${clash.path}, which the draft has already.` : "";
}

// Gives the name that was typed, or null if they cancelled.
function askForName(action, suggestion, others) {
  const dialog = byId("naming");
  const field = byId("file-name");
  field.value = suggestion;
  field.oninput = () => field.setCustomValidity(problemWith(field.value.trim(), others));
  field.oninput();
  dialog.querySelector("[value=yes]").textContent = action;
  dialog.querySelector("[type=button]").onclick = () => dialog.close();
  dialog.returnValue = "";
  dialog.showModal();
  field.select();
  return new Promise((resolve) => dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes" ? field.value.trim() : null), { once: true }));
}

export function setUpFiles({ draft, showFiles, replaceFiles }) {
  const shown = () => draft.files[byId("file").value];
  const allBut = (file) => draft.files.filter((other) => other !== file);

  // While a question is open, another machine's typing may come in. So each of these looks at the files again.
  async function add() {
    if (draft.files.length >= start.most.files) return ask(`A draft can have at most ${start.most.files} files.`, "OK");
    const path = await askForName("Add", "", draft.files);
    if (!path || problemWith(path, draft.files)) return;
    draft.files.push({ path, text: "" });
    draft.changed();
    showFiles(path);
  }

  async function rename() {
    const oldPath = shown().path;
    const path = await askForName("Rename", oldPath, allBut(shown()));
    const file = draft.files.find((other) => other.path === oldPath);
    if (!path || path === oldPath || !file || problemWith(path, allBut(file))) return;
    draft.files[draft.files.indexOf(file)] = { path, text: file.text }; // The editor colours a new file by its new suffix.
    draft.changed();
    showFiles(path);
  }

  function download() {
    const { path, text } = shown();
    const link = element("a", { href: URL.createObjectURL(new Blob([text])), download: path.split("/").pop() });
    link.click();
    URL.revokeObjectURL(link.href);
  }

  byId("add-file").onclick = add;
  byId("rename-file").onclick = rename;
  byId("remove-file").onclick = () => replaceFiles(allBut(shown()), `You removed ${shown().path}.`, { isKeptElsewhere: false });
  byId("download").onclick = download;
}
