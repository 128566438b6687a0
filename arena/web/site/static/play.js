// The playing page: shows what the rivals have done, a step at a time, and then asks the person.
"use strict";

const PACE_MS = matchMedia("(prefers-reduced-motion: reduce)").matches ? 0 : 650;
const NO_ANSWER = "The server isn't answering.";
const tutorial = JSON.parse(byId("lobby").dataset.tutorial);
const served = byId("sit-down") && new ServedTable();
const moves = new Moves((move) => sitting.answer(move));
let sitting = null;

// A person's time at one table, with a Tutor or a ServedTable for `rivals`.
class Sitting {
  constructor(rivals) {
    Object.assign(this, { rivals, game: null, position: 0 });
  }

  // After a reload it goes on from the step that was last shown.
  begin() {
    return this.ask(() => this.rivals.prompt());
  }

  answer(move) {
    notePress();
    return this.ask(() => this.rivals.answer(move, this.promptNumber));
  }

  // Makes a request, and shows what has happened since. Sending an answer again does no harm.
  async ask(request, trouble = "") {
    this.wait(trouble);
    let prompt;
    try {
      prompt = await request();
    } catch (error) {
      if (sitting === this) this.explain(error, request);
      return;
    }
    if (sitting !== this) return;
    const earlier = this.game;
    Object.assign(this, { game: withLabels(prompt.game), steps: stepsOf(prompt.game), lesson: prompt.lesson, promptNumber: prompt.prompt });
    let position = 0;
    if (!earlier) {
      this.felt = new Felt(this.scene(0));
      showTable(this.lesson);
      showRules(prompt.game.table_rules);
      position = this.rivals.placeIn(this.game);
    } else if (earlier.number === this.game.number) {
      position = this.position + 1;
    }
    this.showFrom(Math.min(position, this.steps.length - 1));
  }

  wait(trouble = "") {
    stopPointing();
    moves.only("Waiting…");
    byId("trouble").textContent = trouble;
  }

  // Says why a request failed, and offers the way on.
  explain(error, request) {
    const isRefusal = error instanceof Refusal;
    if (error instanceof TableClosed) return leave(error.message);
    if (error instanceof MovedOn) return this.ask(() => this.rivals.prompt(), error.message);
    if (!this.game) return showLobby(isRefusal ? error.message : `${NO_ANSWER} Load the page again to return to your game.`);
    if (this.lesson) this.teach(error.message);
    else byId("trouble").textContent = isRefusal ? error.message : `${NO_ANSWER} Trying again won't play your move twice.`;
    return isRefusal ? this.offer() : moves.only("Try again", () => this.ask(request));
  }

  scene(position = this.position) {
    return new Scene(this.game, this.steps[position], this.game.you, byId("odds").checked);
  }

  // It stops at each reveal, for as long as the person likes.
  async showFrom(position) {
    moves.only("Waiting…");
    byId("lesson").replaceChildren();
    byId("heard").replaceChildren();
    for (this.position = position; sitting === this; this.position++) {
      const scene = this.scene();
      this.felt.draw(scene);
      this.rivals.keepPlace(this.game, this.position);
      announce(scene.spoken());
      if (this.position === this.steps.length - 1) {
        this.teach();
        return this.offer();
      }
      if (scene.step.kind === "reveal") return this.offerToGoOn();
      await pause(PACE_MS);
    }
  }

  offerToGoOn() {
    const isOut = !this.steps[this.position + 1].round.hands[this.game.you].length;
    const isLast = this.steps[this.position + 1].kind === "end";
    moves.only(isLast ? "See the result" : isOut ? "Skip to the result" : "Next round", () => {
      this.wait();
      this.showFrom(isOut ? this.steps.length - 1 : this.position + 1);
    });
  }

  // A correction takes the place of the task, so that the lesson stays in view.
  teach(correction = "") {
    if (!this.lesson) return;
    const { title, text, move } = this.lesson;
    const task = move ? `Now ${taskFor(move, this.game)}.` : "";
    byId("lesson").replaceChildren(element("b", "", `${title}. `), `${text} `, element("b", correction && "corrected", correction || task));
    announce(byId("lesson").textContent);
  }

  offer() {
    if (this.game.places) return this.lesson ? moves.only("Finish", () => leave()) : moves.only("Play again", () => this.answer(""));
    announce("Your turn.");
    moves.offer(this.scene());
    this.coach();
  }

  coach() {
    if (this.lesson && moves.scene) pointTheWay(moves, this.lesson.move);
  }

  showOdds() {
    this.felt.draw(this.scene());
    if (moves.scene) moves.scene = this.scene();
    moves.label();
    this.coach();
  }
}

const announce = (words) => byId("heard").append(element("p", "", words));

// A table keeps the rules that it was set with, which need not be those of the page. A lesson has none to show.
function showRules(rules) {
  byId("spot_on").hidden = Boolean(rules) && !rules.has_spot_on;
  byId("table-rules")?.toggleAttribute("hidden", !rules);
  if (!rules) return;
  const terms = rules.words.flatMap(([rule, words]) => [element("dt", "", rule), element("dd", "", words)]);
  byId("table-rules").querySelector("dl").replaceChildren(...terms);
}

function showTable(isLesson) {
  byId("lobby").hidden = true;
  byId("table").hidden = false;
  byId("table").classList.toggle("teaching", Boolean(isLesson));
  byId("table-title").textContent = isLesson ? "Tutorial" : "Your table";
  byId("go").focus({ preventScroll: true });
  byId("table").scrollIntoView();
}

function withSignInLink(words) {
  const link = () => Object.assign(element("a", "", "sign in"), { href: "upload" });
  return words.split(/(sign in)/).filter(Boolean).map((part) => (part === "sign in" ? link() : part));
}

function showLobby(words = "") {
  sitting = null;
  byId("table").hidden = true;
  byId("lobby").hidden = false;
  byId("leaving").close();
  stopPointing();
  byId("news").replaceChildren(...withSignInLink(words));
  byId("lobby").querySelector("h1").focus();
}

function leave(words) {
  sitting.rivals.leave();
  showLobby(words);
}

function sitWith(rivals) {
  sitting = new Sitting(rivals);
  return sitting.begin();
}

function followAddress() {
  const lesson = location.hash.match(/^#tutorial(?:=([1-9]\d*))?$/);
  if (lesson) sitWith(new Tutor(tutorial.steps, Number(lesson[1] ?? 1)));
  else if (served?.id) sitWith(served);
  else if (sitting) showLobby();
}

byId("sit-down")?.addEventListener("submit", async (event) => {
  event.preventDefault();
  const button = event.target.querySelector("button");
  notePress();
  button.disabled = true;
  byId("news").textContent = "";
  try {
    await served.open(event.target);
    await sitWith(served);
  } catch (error) {
    showLobby(error instanceof Refusal ? error.message : NO_ANSWER);
  }
  button.disabled = false;
});
byId("tutorial").addEventListener("click", notePress);
byId("leave").addEventListener("click", () => {
  const hasNothingToLose = sitting.lesson || sitting.steps[sitting.position].kind === "end";
  if (hasNothingToLose) leave();
  else byId("leaving").showModal();
});
byId("end-game").addEventListener("click", () => leave());
byId("moves").addEventListener("change", () => sitting.coach());
byId("odds").addEventListener("change", () => sitting.showOdds());
addEventListener("hashchange", followAddress);
followAddress();
