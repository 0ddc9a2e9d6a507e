// The text editor, and the list of errors under it.

/** @import { Text } from "@codemirror/state" */
/** @import { Change, Help, Remark } from "./help.js" */
import { attempt, button, explain } from "../../controls.js";
import { fill, h } from "../../dom.js";
import { quoted } from "../../problems.js";
import { coalesced, wasStopped } from "../lane.js";
import { kindOf } from "../names.js";
import * as cm from "../vendor/codemirror.js";
import { language } from "./colours.js";

const MOST_LISTED = 20;

/** @type {import("@codemirror/state").StateEffectType<number | null>} */
const markLine = cm.StateEffect.define();
const WAITING = cm.Decoration.line({
  class: "waiting",
  attributes: { title: "The game waits here" },
});
const waitingLine = cm.StateField.define({
  create: () => cm.Decoration.none,
  update(marks, { effects, changes, newDoc }) {
    const effect = effects.find((it) => it.is(markLine));
    if (!effect) return marks.map(changes);
    const isThere = effect.value && effect.value <= newDoc.lines;
    return cm.Decoration.set(isThere ? WAITING.range(newDoc.line(effect.value).from) : []);
  },
  provide: (field) => cm.EditorView.decorations.from(field),
});

export class Editor {
  remarks = h("ul.problems.remarks", {
    "aria-label": "Errors and warnings",
    "aria-live": "polite",
  });
  check = coalesced(() => this.#check());
  /** @type {{ key: string, doc: Text } | null} */
  #shown = null;

  /**
   * @param {Help} help
   * @param {string} text
   * @param {(text: string) => void} onChange
   */
  constructor(help, text, onChange) {
    this.help = help;
    this.kind = kindOf(help.name) ?? "";
    const format = () => Boolean(attempt(() => this.format()));
    const keys = [
      { key: "Tab", run: cm.acceptCompletion },
      { key: "Shift-Alt-f", run: format },
    ];
    const extensions = [
      cm.lineNumbers(),
      cm.lintGutter(),
      cm.history(),
      cm.drawSelection(),
      cm.highlightActiveLine(),
      cm.bracketMatching(),
      cm.indentOnInput(),
      cm.search({ top: true }),
      cm.syntaxHighlighting(cm.classHighlighter),
      cm.keymap.of([
        ...keys,
        ...cm.defaultKeymap,
        ...cm.historyKeymap,
        ...cm.searchKeymap,
        ...cm.lintKeymap,
      ]),
      // It saves by itself, and the browser's dialog would save the page.
      cm.keymap.of([{ key: "Mod-s", run: () => true }]),
      cm.EditorView.lineWrapping,
      cm.EditorView.contentAttributes.of({
        "aria-label": `The text of ${help.name}`,
        tabindex: "0",
      }),
      cm.EditorView.updateListener.of(({ docChanged, state }) => {
        if (!docChanged) return;
        this.check();
        onChange(state.doc.toString());
      }),
      language(this.kind),
      waitingLine,
      this.kind === "bgl" ? help.extensions() : [],
    ];
    this.view = new cm.EditorView({ doc: text, extensions });
    this.element = h("div.editor", { "data-own-keys": true }, this.view.dom);
    this.check();
  }

  /**
   * Only what differs is changed, so that the cursor stays. It can be undone.
   * @param {string} text
   */
  replace(text) {
    const found = cm.diff(this.view.state.doc.toString(), text, { scanLimit: 500 });
    const changes = found.map((it) => ({
      from: it.fromA,
      to: it.toA,
      insert: text.slice(it.fromB, it.toB),
    }));
    this.view.dispatch({ changes, userEvent: "replace" });
  }

  async format() {
    const { doc } = this.view.state;
    this.#apply(doc, await this.help.format(doc));
  }

  /** @param {number} number from 1 */
  goToLine(number) {
    const { doc } = this.view.state;
    const { from, to } = doc.line(Math.min(number, doc.lines));
    this.#select(from, to);
  }

  /** @param {number | null} number */
  markWaiting(number) {
    const { doc } = this.view.state;
    const isNews = number && number !== this.waiting && number <= doc.lines && !this.view.hasFocus;
    const scroll = isNews
      ? [cm.EditorView.scrollIntoView(doc.line(number).from, { yMargin: 60 })]
      : [];
    this.waiting = number;
    this.view.dispatch({ effects: [markLine.of(number), ...scroll] });
  }

  /**
   * @param {number} anchor
   * @param {number} head
   */
  #select(anchor, head) {
    const effects = cm.EditorView.scrollIntoView(anchor, { y: "center" });
    this.view.dispatch({ selection: { anchor, head }, effects });
    this.view.focus();
  }

  /**
   * @param {Text} doc which the changes are for
   * @param {Change[]} changes
   */
  #apply(doc, changes) {
    if (doc === this.view.state.doc) this.view.dispatch({ changes });
  }

  async #check() {
    // A set of levels has no language server. Its errors show beside the game.
    if (this.kind === "json") return;
    const { doc } = this.view.state;
    try {
      const remarks = await this.help.check(doc);
      if (this.#show(doc, remarks) && remarks.length > 0) {
        this.#show(doc, await this.help.withFixes(doc, remarks));
      }
    } catch (error) {
      const message = `The text could not be checked. ${explain(error)}`;
      if (!wasStopped(error))
        this.#show(doc, [{ from: 0, to: 0, severity: "warning", message, fixes: [] }]);
    }
  }

  /**
   * @param {Text} doc
   * @param {Remark[]} remarks
   * @returns {boolean} whether they are still of the text on the screen
   */
  #show(doc, remarks) {
    if (doc !== this.view.state.doc) return false;
    const key = JSON.stringify(remarks);
    if (key === this.#shown?.key && doc === this.#shown.doc) return true;
    this.#shown = { key, doc };
    const diagnostics = remarks.map((remark) => ({
      ...remark,
      renderMessage: () => h("span", {}, quoted(remark.message)),
      actions: remark.fixes.map((it) => ({
        name: it.title.replaceAll("`", ""),
        apply: () => this.#apply(doc, it.changes),
      })),
    }));
    this.view.dispatch(cm.setDiagnostics(this.view.state, diagnostics));
    fill(
      this.remarks,
      remarks.slice(0, MOST_LISTED).map((it) => this.#item(doc, it)),
    );
    return true;
  }

  /**
   * @param {Text} doc
   * @param {Remark} remark
   */
  #item(doc, { from, to, severity, message, fixes }) {
    const [text, ...hints] = message.split("\nhelp: ");
    const click = () => doc === this.view.state.doc && this.#select(from, to);
    const place = h("button.link", { type: "button", click }, `Line ${doc.lineAt(from).number}`);
    return h(
      "li",
      { "data-severity": severity },
      h("p", {}, h("strong", {}, place, ": "), quoted(text)),
      hints.map((hint) => h("p.hint", {}, quoted(hint))),
      fixes.map((it) =>
        button(h("span", {}, quoted(it.title)), () => this.#apply(doc, it.changes)),
      ),
    );
  }
}
