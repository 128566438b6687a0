// The draft, as a state machine. Its state follows from two histories: this tab's, and the last that the server told of.
//
//   saved      The server has just this.
//   unsaved    This has grown from what the server has. It is in the outbox, and is sent until an answer comes.
//   conflict   The two have parted. This is sent too, and the server sets it aside, until the author chooses.
//   too large  The server would refuse it, so it stays in the outbox.
//
// If the server's has grown from this, it is taken. Whatever is replaced goes to the server's earlier drafts first.
// A history says what a draft takes account of, so any save may arrive twice, late or never. See register/drafts.py.
import { areTheSame, request, start } from "./common.js";
import { outbox, randomId } from "./outbox.js";

const QUIET_MS = 700;
const LONGEST_WAIT_MS = 5000; // for a pause in the typing
const RETRY_MS = 3000;
const PATIENCE_MS = 8000;

function hasGrownFrom(draft, other) {
  const last = other.history.at(-1);
  return !last || draft.history.some(({ writer, edits }) => writer === last.writer && edits >= last.edits);
}

// Joins histories. Each writer stands once, at its last place, with its most edits.
function joined(...stamps) {
  const most = new Map();
  for (const { writer, edits } of stamps) {
    const earlier = most.get(writer) ?? 0;
    most.delete(writer);
    most.set(writer, Math.max(earlier, edits));
  }
  return [...most].map(([writer, edits]) => ({ writer, edits })).slice(-start.most.writers);
}

const copyOf = ({ files, knows_of, history }) => structuredClone({ files, knows_of, history });

export function fits(files) {
  const bytes = new TextEncoder().encode(files.map(({ path, text }) => path + text).join("")).length;
  return files.length <= start.most.files && bytes <= start.most.kilobytes * 1024;
}

function post(address, draft, fields = []) {
  // Half a character can be pasted, but isn't JSON that the server would take.
  const whole = (_, value) => (typeof value === "string" ? value.replace(/\p{Surrogate}/gu, "\uFFFD") : value);
  const body = new Blob([JSON.stringify(draft, whole)]);
  const mayOutliveThePage = body.size < 30_000;
  return request(address, [...fields, ["draft", body]], { keepalive: mayOutliveThePage, patienceMs: PATIENCE_MS });
}

export class Draft {
  files;
  knows_of;
  history;
  kept = copyOf(start.draft); // what the server has, as far as this tab knows
  failure = null; // the answer to the last request, if that failed
  #writer = randomId();
  #edits = 0;
  #letter = null; // this draft in the outbox
  #asides = []; // letters with replaced drafts, which go first
  #delivered = null; // the history of what the server last answered to
  #opened = null; // files that came from a starter, a version or a try, and so needn't be set aside
  #listener;
  #timer;
  #waitingSince = null;
  #isSending = false;

  // The listener has onState(), onFiles(cameFromElsewhere) and onEarlierDrafts(). None is called from here.
  constructor(listener) {
    this.#listener = listener;
    Object.assign(this, copyOf(start.draft));
    if (!this.history.length) this.#opened = start.draft.files;
    this.#takeOverTheOutbox();
  }

  get state() {
    if (hasGrownFrom(this.kept, this)) return "saved";
    if (!fits(this.files)) return "too large";
    return hasGrownFrom(this, this.kept) || areTheSame(this.files, this.kept.files) ? "unsaved" : "conflict";
  }

  // Whether closing the tab would lose nothing, even if the server never answered.
  get isSafe() {
    return [this.#letter, ...this.#asides].every((letter) => !letter || letter.isStored);
  }

  get needsSettingAside() {
    return !this.#opened || !areTheSame(this.files, this.#opened);
  }

  changed() {
    this.#edits++;
    this.history = joined(...this.history, { writer: this.#writer, edits: this.#edits });
    this.#letter = outbox.put({ draft: copyOf(this) }, this.#letter);
    this.#waitingSince ??= Date.now();
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.save(), Date.now() - this.#waitingSince > LONGEST_WAIT_MS ? 0 : QUIET_MS);
    this.#listener.onState();
  }

  // Puts other files in the editor, and sets aside what was there.
  replace(files, { isKeptElsewhere }) {
    if (this.needsSettingAside) this.#setAside(fits(this.files) ? this : this.kept);
    this.files = [...files];
    this.#opened = isKeptElsewhere ? structuredClone(files) : null;
    this.#listener.onFiles(false);
    this.changed();
  }

  keepMine() {
    this.#setAside(this.kept);
    this.history = joined(...this.kept.history, ...this.history);
    this.changed();
    this.save();
  }

  takeTheirs() {
    this.#setAside(this);
    this.#writer = randomId(); // What this tab types next has not grown from what it typed before.
    this.#take(false);
    this.#listener.onState();
    this.save();
  }

  // Takes note of what the server has, which is null if it has nothing.
  hear(kept) {
    this.kept = kept ?? { ...this.kept, history: [] };
    if (this.state === "saved") this.#take(true);
    else this.#letter ??= outbox.put({ draft: copyOf(this) }); // The server has gone back, as after a restore.
    this.#listener.onState();
    if (this.#waitingSince === null) this.save();
  }

  save() {
    this.#waitingSince = null;
    if (this.#isSending) return;
    this.#isSending = true;
    poll(async () => {
      const rest = await this.sendNext();
      this.#isSending = rest !== null;
      return rest;
    });
  }

  // Sends one thing, even while another is under way. Gives the milliseconds until the next, or null if nothing is due.
  async sendNext() {
    const [aside] = this.#asides;
    const isDue = this.state === "unsaved" || (this.state === "conflict" && this.#delivered !== this.history);
    if (!aside && !isDue) {
      this.#note(null);
      return null;
    }
    const failure = await (aside ? this.#sendAside(aside) : this.#sendDraft());
    this.#note(failure);
    if (failure) return RETRY_MS;
    if (aside) return 0;
    return this.#waitingSince === null ? QUIET_MS : null; // While they type, the next pause sends it.
  }

  async #sendDraft() {
    const { history } = this;
    const sent = copyOf(this);
    const answer = await post("bench/draft.json", sent);
    if (answer.status !== 200 && !answer.draft) return answer;
    this.#delivered = history;
    this.hear(answer.draft ?? sent);
    return null;
  }

  async #sendAside(letter) {
    const answer = await post("bench/earlier.json", letter.draft, [["reason", letter.reason]]);
    if (answer.status !== 200) return answer;
    outbox.remove(letter);
    this.#asides = this.#asides.filter((other) => other !== letter);
    this.#listener.onEarlierDrafts();
    return null;
  }

  #note(failure) {
    this.failure = failure;
    this.#listener.onState();
  }

  #setAside(draft, reason = "replaced", inPlaceOf = null) {
    this.#asides.push(outbox.put({ draft: copyOf(draft), reason }, inPlaceOf));
  }

  #take(cameFromElsewhere) {
    const { files, ...rest } = copyOf(this.kept);
    Object.assign(this, rest);
    if (this.#letter) outbox.remove(this.#letter);
    this.#letter = null;
    if (areTheSame(files, this.files)) return; // The cursor and the undo history stay.
    this.files = files;
    this.#opened = null;
    this.#listener.onFiles(cameFromElsewhere);
  }

  // The newest typing that a tab left unsaved comes back into the editor, and any other is set aside.
  #takeOverTheOutbox() {
    for (const letter of outbox.newestFirst()) {
      if (letter.reason) {
        this.#asides.unshift(letter);
      } else if (hasGrownFrom(this.kept, letter.draft) || hasGrownFrom(this, letter.draft)) {
        outbox.remove(letter);
      } else if (!this.#letter) {
        this.#letter = letter;
        this.#opened = null;
        Object.assign(this, copyOf(letter.draft));
      } else if (fits(letter.draft.files)) {
        this.#setAside(letter.draft, "closed", letter);
      }
    }
  }
}
