// The lists of an entry's versions and of earlier drafts, and the view of what differs between two sets of files.
import { byId, element, request } from "./common.js";
import { showChanges } from "./editor.js";

export function compare(title, earlier, later) {
  const dialog = byId("comparison");
  const shown = byId("changes");
  const textOf = (files, path) => files.find((file) => file.path === path)?.text ?? "";
  if (earlier.length === 1 && later.length === 1) earlier = [{ ...earlier[0], path: later[0].path }]; // in another language
  const paths = [...new Set([...later, ...earlier].map((file) => file.path))].filter((path) => textOf(earlier, path) !== textOf(later, path));
  dialog.querySelector("h2").textContent = title;
  shown.replaceChildren(paths.length ? "" : element("p", { textContent: "They are the same." }));
  dialog.showModal();
  for (const path of paths) {
    const host = element("div", { className: "card" });
    shown.append(element("h3", { textContent: path }), host);
    dialog.addEventListener("close", showChanges(host, { path, text: textOf(later, path) }, textOf(earlier, path)), { once: true });
  }
}

const REASONS = { replaced: "Replaced", conflict: "Typed while another tab had saved", closed: "Left unsaved in a tab" };
const ratingInWords = (rating) => (rating ? `Elo ${rating}` : "not rated");

export class Versions {
  #actions;
  #listed;
  #earlierListed;

  constructor(actions) {
    this.#actions = actions;
    byId("compare").onsubmit = (event) => {
      event.preventDefault();
      this.#compare(byId("earlier"), byId("later"));
    };
  }

  show(versions) {
    const listed = JSON.stringify(versions.map((each) => [each.number, each.is_playing]));
    if (listed !== this.#listed) this.#list(versions); // Otherwise a name that is being typed stays.
    this.#listed = listed;
    for (const [at, { author, rating }] of versions.entries()) {
      byId("version-list").children[at].querySelector(".about").textContent = `${author} handed it in · ${ratingInWords(rating)}`;
    }
  }

  showEarlierDrafts(drafts) {
    const listed = drafts.map(({ id }) => id).join();
    if (listed === this.#earlierListed) return; // so that the focus stays
    this.#earlierListed = listed;
    byId("earlier-list").replaceChildren(...drafts.map((draft) => this.#earlierRow(draft)));
  }

  #earlierRow({ id, time, reason, paths, lines }) {
    const row = byId("earlier-draft").content.firstElementChild.cloneNode(true);
    const withFiles = (use) => async () => {
      const answer = await request(`bench/earlier/${id}.json`);
      byId("earlier-note").textContent = answer.message ?? "";
      if (answer.files) use(answer.files);
    };
    row.querySelector("b").textContent = REASONS[reason];
    row.querySelector("small").textContent = localTime(time);
    row.querySelector(".about").textContent = `${paths.join(", ")} · ${lines} ${lines === 1 ? "line" : "lines"}`;
    row.querySelector(".bring-back").onclick = withFiles(this.#actions.bringBack);
    row.querySelector(".see-changes").onclick = withFiles((files) => compare("From the earlier draft to this one", files, this.#actions.draftFiles()));
    return row;
  }

  #list(versions) {
    byId("version-list").replaceChildren(...versions.map((each) => this.#row(each)));
    byId("no-versions").hidden = versions.length > 0;
    byId("compare").hidden = !versions.length;
    const options = () => versions.map(({ number }) => new Option(`version ${number}`, number));
    byId("earlier").replaceChildren(...options());
    byId("later").replaceChildren(new Option("your draft", ""), ...options());
  }

  #row({ number, name, time, is_playing: isPlaying }) {
    const row = byId("version").content.firstElementChild.cloneNode(true);
    const part = (selector) => row.querySelector(selector);
    part("b").textContent = `Version ${number}`;
    part("small").textContent = localTime(time);
    part(".state").hidden = !isPlaying;
    part("a").href = `versions/${number}`;
    Object.assign(part(".go-back"), { hidden: isPlaying, onclick: () => this.#actions.goBack(number) });
    part(".open").onclick = async () => {
      const files = await this.#filesOf(number);
      if (files) this.#actions.open(files, `version ${number}`, isPlaying);
    };
    const field = Object.assign(part("input"), { value: name });
    field.setAttribute("aria-label", `Name of version ${number}`);
    field.onchange = async () => {
      const answer = await request(`versions/${number}/name`, [["name", field.value]]);
      byId("version-note").textContent = answer.ok ? `The name of version ${number} is saved.` : answer.message;
    };
    return row;
  }

  async #filesOf(number) {
    const answer = await request(`versions/${number}.json`);
    byId("version-note").textContent = answer.message ?? "";
    return answer.files;
  }

  async #compare(...menus) {
    const [earlier, later] = await Promise.all(menus.map(({ value }) => (value ? this.#filesOf(value) : this.#actions.draftFiles())));
    if (earlier && later) compare(`From ${menus.map((menu) => menu.selectedOptions[0].text).join(" to ")}`, earlier, later);
  }
}
