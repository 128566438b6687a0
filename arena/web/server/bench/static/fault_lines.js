// Marks the line that a try or Enter found at fault, for as long as the editor holds the code that was sent.
import { areTheSame } from "./common.js";

// Finds the file that a fault names, or gives -1. The server renames a lone file, and drops a folder that all share.
const indexOfFault = (files, path) => (files.length === 1 ? 0 : files.findIndex((file) => `/${file.path}`.endsWith(`/${path}`)));

export class FaultLines {
  #codeOf = new Map(); // the files that each button is about
  #markedCode = null;

  // `bench` has the editor, the draft and the function showFile.
  constructor(bench) {
    this.bench = bench;
  }

  // Makes a button on the page lead to a line of `files`, and marks that line if they are the draft's.
  pointAt(button, files, { path, number, error }) {
    const at = indexOfFault(files, path);
    if (at < 0) return;
    const mark = () => {
      this.bench.showFile(at);
      this.bench.editor.mark(number, error);
      this.#markedCode = files;
    };
    button.textContent = `Go to line ${number} of ${files[at].path}`;
    button.onclick = () => {
      mark();
      this.bench.editor.goTo(number);
    };
    this.#codeOf.set(button, files);
    button.hidden = !this.#isTheDraft(files);
    if (!button.hidden) mark();
  }

  draftChanged() {
    for (const [button, files] of this.#codeOf) {
      button.hidden = !this.#isTheDraft(files);
      if (!button.isConnected) this.#codeOf.delete(button);
    }
    // The editor can't be changed while it reports a change.
    queueMicrotask(() => {
      if (this.#markedCode && !this.#isTheDraft(this.#markedCode)) this.unmark();
    });
  }

  unmark() {
    if (this.#markedCode) this.bench.editor.mark();
    this.#markedCode = null;
  }

  #isTheDraft(files) {
    return areTheSame(files, this.bench.draft.files);
  }
}
