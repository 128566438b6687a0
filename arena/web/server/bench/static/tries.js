// Sends the draft for a try, shows what came of it, and lists the earlier tries.
import { areTheSame, asUpload, byId, follow, oneAtATime, request, start } from "./common.js";
import { compare } from "./versions.js";

export class Tries {
  // `bench` has the draft and its faultLines, and the functions showResults, open and refresh.
  constructor(bench) {
    this.bench = bench;
    this.shown = null; // the try in the panel: its address, its number, and its files if they are kept
    this.timesShown = 0;
  }

  begin() {
    byId("try").onclick = () => this.send("try", [["against", byId("against").value], ...asUpload(this.bench.draft.files)]);
    byId("try").disabled = false;
    byId("see-try-changes").onclick = () => compare(`From try ${this.shown.number} to your draft`, this.shown.files, this.bench.draft.files);
    byId("open-try").onclick = () => this.bench.open(this.shown.files, `try ${this.shown.number}`);
    if (start.last_try) oneAtATime(byId("try"), () => this.wait({ status: 202, report: start.last_try, message: "Fetching your last try…" }));
  }

  show(state) {
    const playing = state.versions.find((version) => version.is_playing);
    const entered = byId("against").querySelector("[value=entered]");
    entered.disabled = !playing;
    entered.text = playing ? `your version ${playing.number}` : "your entered version";
    byId("tries-left").textContent = state.tries_left;
  }

  // The earlier result stays until the new one has come.
  send(address, fields) {
    return oneAtATime(byId("try"), async () => {
      this.bench.showResults();
      say("Sending your draft…");
      byId("try-status").scrollIntoView({ block: "nearest" }); // On a narrow screen it lies below the editor.
      const hasResult = await this.wait(await request(address, fields));
      // Neither somebody's typing nor what Enter has said meanwhile may be scrolled away.
      const isFree = !byId("outcome").textContent && !byId("editor").contains(document.activeElement);
      if (isFree) byId(hasResult ? "verdicts" : "try-status").scrollIntoView({ block: "nearest" });
      this.bench.refresh();
    });
  }

  // Follows a receipt, and gives whether it led to a result.
  async wait(receipt) {
    byId("try-report").ariaBusy = true;
    const answer = await follow(receipt, ({ message }) => say(message));
    const hasResult = Boolean(answer.address) && (await this.display(answer.address));
    byId("try-report").ariaBusy = false;
    // A request for more games can fail although its try has a result.
    const isTold = hasResult && (answer.ok || !byId("verdicts").querySelector("div.verdict"));
    say(isTold ? "" : answer.message, answer.ok ? "" : "bad");
    byId("try-heard").textContent = isTold ? answer.message : "";
    await this.list();
    return hasResult;
  }

  // Puts a try in the panel, and gives whether it could be fetched.
  async display(address) {
    const turn = ++this.timesShown;
    const [result, code] = await Promise.all([fetchResult(address), request(`${address}/code.json`)]);
    if (!result || turn !== this.timesShown) return Boolean(result);
    const hadFocus = byId("try-report").contains(document.activeElement);
    this.shown = { address, number: result.dataset.number, files: code.files };
    byId("try-report").replaceChildren(result);
    showLocalTimes(result);
    if (byId("more")) {
      byId("more").hidden = false;
      byId("play-more").onclick = () => this.send(`${address}/more`, []);
    }
    if (hadFocus) (byId("play-more") ?? byId("results")).focus({ preventScroll: true });
    this.draftChanged();
    this.markTheFault();
    this.showWhichIsChosen();
    return true;
  }

  get isAboutTheDraft() {
    return Boolean(this.shown?.files) && areTheSame(this.shown.files, this.bench.draft.files);
  }

  // Says which code the result is about.
  draftChanged() {
    if (!this.shown) return;
    const { number, files } = this.shown;
    const isSame = this.isAboutTheDraft;
    const note = byId("which-code");
    note.hidden = false;
    note.classList.toggle("differs", !isSame);
    let words = `The editor has other code than try ${number}.`;
    if (isSame) words = `The editor has the code of try ${number}.`;
    if (!files) words = `Try ${number}'s code can't be shown here, and may differ from the editor's.`;
    note.querySelector("span").textContent = words;
    for (const button of note.querySelectorAll("button")) button.hidden = isSame || !files;
  }

  markTheFault() {
    this.bench.faultLines.unmark();
    const button = byId("go-to-line");
    if (!button || !this.shown.files) return;
    const line = { path: button.dataset.path, number: Number(button.dataset.line), error: byId("error").textContent };
    this.bench.faultLines.pointAt(button, this.shown.files, line);
  }

  async list() {
    const { tries } = await request("tries.json");
    if (!tries) return;
    byId("past-tries").hidden = !tries.length;
    byId("try-list").replaceChildren(...tries.map((row) => this.row(row)));
    byId("against").querySelector("[value=previous]").disabled = !tries.some((row) => row.can_be_played);
    this.showWhichIsChosen();
  }

  row({ address, number, time, won, share, words, verdict }) {
    const item = byId("try-row").content.cloneNode(true);
    const button = item.querySelector("button");
    button.value = address;
    button.className = verdict;
    button.querySelector("b").textContent = `Try ${number}`;
    button.querySelector(".won").textContent = won;
    button.querySelector(".change").textContent = words;
    button.querySelector("meter").value = share;
    button.querySelector("small").textContent = briefly(new Date(time));
    button.onclick = async () => {
      if (!(await this.display(address))) return say(`Try ${number} couldn't be fetched.`, "bad");
      byId("which-code").scrollIntoView({ block: "center" });
      byId("try-heard").textContent = `Try ${number} is shown above the list.`;
    };
    return item;
  }

  showWhichIsChosen() {
    for (const button of byId("try-list").querySelectorAll("button")) button.ariaCurrent = button.value === this.shown?.address;
  }
}

function say(message, tone = "") {
  const note = byId("try-status");
  note.className = `note ${tone}`;
  if (note.textContent !== message) note.textContent = message;
}

// Gives the part of a try's own page that holds its result, or null if that didn't come.
async function fetchResult(address) {
  try {
    const page = await fetch(address, { headers: { Accept: "text/html" } });
    const result = new DOMParser().parseFromString(await page.text(), "text/html").getElementById("try-result");
    // That page lies one folder further down than the workbench.
    for (const link of result.querySelectorAll("a")) link.href = new URL(link.getAttribute("href"), page.url);
    return result;
  } catch {
    return null;
  }
}

function briefly(moment) {
  const isToday = moment.toDateString() === new Date().toDateString();
  return moment.toLocaleString(undefined, isToday ? { timeStyle: "short" } : { month: "short", day: "numeric" });
}
