// All that the workbench needs of CodeMirror. Its colours come from the page's custom properties.
import { acceptCompletion, autocompletion, closeBrackets, closeBracketsKeymap, moveCompletionSelection } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { python, pythonLanguage } from "@codemirror/lang-python";
import { HighlightStyle, StreamLanguage, bracketMatching, indentOnInput, indentUnit, syntaxHighlighting } from "@codemirror/language";
import { c, cpp, java } from "@codemirror/legacy-modes/mode/clike";
import { go } from "@codemirror/legacy-modes/mode/go";
import { javascript, typescript } from "@codemirror/legacy-modes/mode/javascript";
import { rust } from "@codemirror/legacy-modes/mode/rust";
import { lintGutter, setDiagnostics } from "@codemirror/lint";
import { unifiedMergeView } from "@codemirror/merge";
import { searchKeymap } from "@codemirror/search";
import { EditorState } from "@codemirror/state";
import { EditorView, highlightActiveLineGutter, highlightSpecialChars, keymap, lineNumbers } from "@codemirror/view";
import { tags } from "@lezer/highlight";

const MODES = { c, h: cpp, cc: cpp, cpp, cxx: cpp, hpp: cpp, go, java, js: javascript, cjs: javascript, mjs: javascript, ts: typescript, mts: typescript, rs: rust };

const colours = HighlightStyle.define([
  { tag: tags.keyword, color: "var(--code-keyword)", fontWeight: "600" },
  { tag: tags.string, color: "var(--code-string)" },
  { tag: [tags.number, tags.bool, tags.null, tags.atom, tags.typeName], color: "var(--code-value)" },
  { tag: tags.comment, color: "var(--quiet)", fontStyle: "italic" },
  { tag: tags.function(tags.definition(tags.variableName)), fontWeight: "700" },
]);

const look = EditorView.theme({
  "&": { height: "100%", color: "var(--ink)", background: "var(--card)", fontSize: ".85rem" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { fontFamily: "var(--mono)", lineHeight: "1.55" },
  ".cm-content": { caretColor: "var(--ink) !important" },
  ".cm-gutters, .cm-panels, .cm-tooltip": { color: "var(--quiet)", background: "var(--paper)", borderColor: "var(--line)" },
  ".cm-activeLineGutter": { color: "var(--ink)", background: "var(--wash)" },
  ".cm-button, .cm-textfield, .cm-panel button[name=close]": { color: "var(--ink)", background: "var(--card)", fontSize: ".8rem" },
  ".cm-diagnostic": { color: "var(--ink)", maxWidth: "30rem" },
  // CodeMirror's own marks are data: images, which the site's security policy refuses.
  ".cm-lintRange-error": { backgroundImage: "none", backgroundColor: "var(--behind-1)", textDecoration: "underline wavy var(--bad)" },
  ".cm-lint-marker-error": { content: "normal", marginTop: ".1em", borderRadius: "50%", background: "var(--bad)" },
  "&.cm-merge-b .cm-changedLine": { background: "var(--ahead-1)" },
  "&.cm-merge-b .cm-deletedChunk": { background: "var(--behind-1)" },
  "&.cm-merge-b .cm-deletedChunk .cm-deletedText": { background: "none", fontWeight: "700" },
  ".cm-deletedChunk del": { textDecoration: "line-through !important" },
  "&.cm-editor .cm-collapsedLines": { color: "var(--quiet)", background: "var(--wash)", "&:before, &:after": { content: "none" } },
});

// In Python, the rest of a long line would otherwise look like the end of its block.
const hanging = EditorView.theme({ ".cm-line": { paddingLeft: "calc(12ch + 6px)", textIndent: "-12ch" } });

function basics({ path }, label) {
  const suffix = path.split(".").pop().toLowerCase();
  return [
    lineNumbers(),
    highlightSpecialChars(),
    syntaxHighlighting(colours),
    look,
    EditorView.lineWrapping,
    EditorView.contentAttributes.of({ "aria-label": `${label} ${path}`, tabindex: "0" }),
    indentUnit.of({ go: "\t", js: "  ", ts: "  " }[suffix] ?? "    "),
    suffix === "py" ? [python(), hanging] : Object.hasOwn(MODES, suffix) ? StreamLanguage.define(MODES[suffix]) : [],
  ];
}

// In a shadow root CodeMirror constructs its stylesheets, which the site's security policy allows.
function viewIn(host, state) {
  const root = host.attachShadow({ mode: "open" });
  return new EditorView({ state, root, parent: root });
}

// Takes the completion that is chosen, or else the first that is offered.
const complete = (view) => acceptCompletion(view) || (moveCompletionSelection(true)(view) && acceptCompletion(view));

export class Editor {
  #view;
  #extensions;
  #states = new WeakMap(); // so that each file keeps its cursor and its undo history
  #file;

  // `turnMembers` are offered after "turn." in Python, each as { label, info }.
  constructor(host, { onChange, onTry, turnMembers }) {
    const completeTurn = (context) => {
      const typed = context.matchBefore(/\bturn\.\w*/);
      return typed && { from: typed.from + "turn.".length, options: turnMembers, validFor: /^\w*$/ };
    };
    this.#view = viewIn(host);
    this.#extensions = [
      history(),
      highlightActiveLineGutter(),
      lintGutter(),
      indentOnInput(),
      bracketMatching(),
      closeBrackets(),
      autocompletion({ icons: false, selectOnOpen: false }), // So Enter makes a new line, unless an arrow key has chosen.
      pythonLanguage.data.of({ autocomplete: completeTurn }),
      keymap.of([{ key: "Tab", run: complete }]),
      // Otherwise Tab indents. After Escape it moves the focus on, which CodeMirror sees to.
      keymap.of([{ key: "Mod-Enter", run: () => (onTry(), true) }, ...closeBracketsKeymap, ...defaultKeymap, ...searchKeymap, ...historyKeymap, indentWithTab]),
      EditorView.updateListener.of((update) => {
        if (!update.docChanged) return;
        this.#file.text = update.state.doc.toString();
        onChange();
      }),
    ];
  }

  // The file is { path, text }, and its text is kept up to date.
  show(file) {
    if (this.#file) this.#states.set(this.#file, this.#view.state);
    this.#file = file;
    this.#view.setState(this.#states.get(file) ?? EditorState.create({ doc: file.text, extensions: [basics(file, "Source of"), this.#extensions] }));
  }

  // Marks one line as at fault, or with no number none.
  mark(number, message) {
    const { state } = this.#view;
    const line = number <= state.doc.lines && state.doc.line(number);
    this.#view.dispatch(setDiagnostics(state, line ? [{ from: line.from, to: line.to, severity: "error", message }] : []));
    if (line) this.#view.dispatch({ effects: EditorView.scrollIntoView(line.from) });
  }

  goTo(number) {
    const { doc } = this.#view.state;
    this.#view.dispatch({ selection: { anchor: doc.line(Math.min(number, doc.lines)).from }, scrollIntoView: true });
    this.#view.focus();
  }
}

// Shows a file with what has changed since `earlier`, its old text. Returns a function that ends that.
export function showChanges(host, file, earlier) {
  const changes = unifiedMergeView({ original: earlier, mergeControls: false, collapseUnchanged: {} });
  const view = viewIn(host, EditorState.create({ doc: file.text, extensions: [basics(file, "Changes to"), EditorState.readOnly.of(true), changes] }));
  return () => view.destroy();
}
