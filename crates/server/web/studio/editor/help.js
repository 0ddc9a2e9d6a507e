// The language server's answers, in the editor's terms.

/** @import { CompletionContext } from "@codemirror/autocomplete" */
/** @import { Text } from "@codemirror/state" */
/** @import { Lane } from "../lane.js" */
import { h } from "../../dom.js";
import { paragraphs } from "../../problems.js";
import { autocompletion, hoverTooltip } from "../vendor/codemirror.js";

/** @typedef {{ line: number, character: number }} Position */
/** @typedef {{ start: Position, end: Position }} Range */
/** @typedef {{ range: Range, newText: string }} TextEdit */
/** @typedef {{ range: Range, severity: number, message: string }} Diagnostic */
/** @typedef {{ from: number, to: number, insert: string }} Change */
/** @typedef {{ title: string, changes: Change[] }} Fix */

/**
 * @typedef {object} Remark
 * @property {number} from
 * @property {number} to
 * @property {"error" | "warning" | "info"} severity
 * @property {string} message
 * @property {Fix[]} fixes
 */

const SEVERITIES = /** @type {const} */ (["error", "warning", "info", "info"]);
/** The protocol's number for a keyword. */
const KEYWORD = 14;

export class Help {
  /**
   * @param {Lane} lane
   * @param {string} name
   */
  constructor(lane, name) {
    this.lane = lane;
    this.name = name;
  }

  extensions() {
    return [
      autocompletion({ override: [(it) => this.#complete(it).catch(() => null)], icons: false }),
      hoverTooltip(({ state }, at) => this.#explain(state.doc, at).catch(() => null)),
    ];
  }

  /**
   * @param {Text} doc
   * @returns {Promise<Remark[]>}
   */
  async check(doc) {
    /** @type {Diagnostic[]} */
    const found = await this.#ask(doc, "diagnostic", {});
    return found.map(({ range, severity, message }) => ({
      ...span(doc, range),
      severity: SEVERITIES[severity - 1],
      message,
      fixes: [],
    }));
  }

  /**
   * They come after the remarks, since each is tried out first.
   * @param {Text} doc
   * @param {Remark[]} remarks
   * @returns {Promise<Remark[]>}
   */
  async withFixes(doc, remarks) {
    const range = { start: position(doc, 0), end: position(doc, doc.length) };
    /** @type {{ title: string, diagnostics: Diagnostic[], edit: { changes: Record<string, TextEdit[]> } }[]} */
    const actions =
      (await this.#ask(doc, "codeAction", { range, context: { diagnostics: [] } })) ?? [];
    return remarks.map((remark) => {
      const isIt = (/** @type {Diagnostic} */ it) =>
        it.message === remark.message && span(doc, it.range).from === remark.from;
      const fixes = actions
        .filter((it) => it.diagnostics.some(isIt))
        .map(({ title, edit }) => ({
          title,
          changes: changes(doc, Object.values(edit.changes).flat()),
        }));
      return { ...remark, fixes };
    });
  }

  /** @param {Text} doc */
  async format(doc) {
    const options = { tabSize: 2, insertSpaces: true };
    return changes(doc, (await this.#ask(doc, "formatting", { options })) ?? []);
  }

  /** @param {CompletionContext} context */
  async #complete(context) {
    const { doc } = context.state;
    if (!context.explicit && !context.matchBefore(/[\p{L}_.]/u)) return null;
    /** @type {{ label: string, kind: number, detail?: string, sortText: string, documentation?: { value: string }, textEdit: TextEdit }[]} */
    const items = await this.#ask(doc, "completion", { position: position(doc, context.pos) });
    if (items.length === 0) return null;
    const options = items.map(({ label, kind, detail, sortText, documentation }) => ({
      label,
      detail,
      sortText,
      type: kind === KEYWORD ? "keyword" : "variable",
      info: documentation && (() => helpText(documentation.value)),
    }));
    const { from } = span(doc, items[0].textEdit.range);
    // A word that is whole needs no help, and Enter must start a line.
    if (
      !context.explicit &&
      options.some((it) => it.label === doc.sliceString(from, context.pos))
    ) {
      return null;
    }
    return { from, options };
  }

  /**
   * @param {Text} doc
   * @param {number} at
   */
  async #explain(doc, at) {
    const hover = await this.#ask(doc, "hover", { position: position(doc, at) });
    if (!hover) return null;
    const { from, to } = span(doc, hover.range);
    return { pos: from, end: to, create: () => ({ dom: helpText(hover.contents.value) }) };
  }

  /**
   * @param {Text} doc
   * @param {string} method
   * @param {object} params
   */
  #ask(doc, method, params) {
    const about = { name: this.name, text: doc.toString() };
    return this.lane.ask({ type: "edit", ...about, method: `textDocument/${method}`, params });
  }
}

/** @param {string} text code, a blank line, and words */
function helpText(text) {
  const [code, ...words] = text.split("\n\n");
  return h("div.help", {}, h("pre", {}, code), paragraphs(words.join("\n\n")));
}

/**
 * @param {Text} doc
 * @param {number} at
 */
function position(doc, at) {
  const { number, from } = doc.lineAt(at);
  return { line: number - 1, character: at - from };
}

/**
 * @param {Text} doc
 * @param {Range} range
 */
function span(doc, { start, end }) {
  const [from, to] = [start, end].map(({ line, character }) =>
    line < doc.lines
      ? Math.min(doc.line(line + 1).from + character, doc.line(line + 1).to)
      : doc.length,
  );
  return { from, to };
}

/**
 * @param {Text} doc
 * @param {TextEdit[]} edits
 */
function changes(doc, edits) {
  return edits.map(({ range, newText }) => ({ ...span(doc, range), insert: newText }));
}
