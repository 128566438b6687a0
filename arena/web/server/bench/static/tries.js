// Sends the draft for a try, and shows what came of it.
import { asUpload, byId, follow, oneAtATime, request, start } from "./common.js";

export function setUpTries({ editor, draft, showFile, refresh, tell, begin }) {
  async function showTry(receipt) {
    const answer = await follow(receipt, tell);
    tell({ ...answer, ok: answer.ok && !answer.faults });
    const page = receipt.report && answer.status === 200 && (await fetch(receipt.report, { headers: { Accept: "text/html" } }));
    const result = page && new DOMParser().parseFromString(await page.text(), "text/html").getElementById("try-result");
    if (!result) return;
    byId("result").replaceChildren(result);
    const pointer = result.querySelector("[data-line]");
    if (!pointer) return;
    const { path, line } = pointer.dataset;
    const at = draft.files.length === 1 ? 0 : draft.files.findIndex((file) => `/${file.path}`.endsWith(`/${path}`));
    if (at < 0) return;
    showFile(at);
    editor.mark(Number(line), byId("error").textContent);
    pointer.onclick = () => (draft.files[at] && showFile(at), editor.goTo(Number(line)));
  }

  async function sendTry() {
    editor.mark();
    begin("Sending your draft…");
    const receipt = await request("try", [["against", byId("against").value], ...asUpload(draft.files)]);
    await showTry(receipt);
    await refresh();
  }

  function show(state) {
    const playing = state.versions.find((each) => each.is_playing);
    const entered = byId("against").querySelector("[value=entered]");
    Object.assign(entered, { disabled: !playing, text: playing ? `your version ${playing.number}` : "your entered version" });
    byId("tries-left").textContent = state.tries_left;
  }

  function enable() {
    byId("try").onclick = () => oneAtATime(byId("try"), sendTry);
    byId("try").disabled = false;
    if (start.last_try) oneAtATime(byId("try"), () => showTry({ status: 202, report: start.last_try, message: "Fetching your last try…" }));
  }

  return { show, begin: enable };
}
