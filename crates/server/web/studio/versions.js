// Earlier versions of a file, and what sets two texts apart.

/** @import { Bench } from "./bench.js" */
import { field, mainButton, openDialog, select } from "../controls.js";
import { fill, h } from "../dom.js";
import { EditorState, EditorView, lineNumbers, unifiedMergeView } from "./vendor/codemirror.js";

/** @param {number} time */
export function when(time) {
  return new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "medium" });
}

/**
 * @param {string} original
 * @param {string} doc
 */
export function drawDiff(original, doc) {
  const collapseUnchanged = { margin: 1, minSize: 2 };
  const extensions = [
    lineNumbers(),
    EditorView.lineWrapping,
    EditorState.readOnly.of(true),
    EditorView.contentAttributes.of({ "aria-label": "What would change" }),
    unifiedMergeView({ original, mergeControls: false, gutter: false, collapseUnchanged }),
  ];
  return h("div.diff", {}, new EditorView({ doc, extensions }).dom);
}

/** @param {Bench} bench */
export async function openVersions({ home, file, editor }) {
  const versions = (await home.versions(file.name)).filter((it) => it.text !== file.text);
  if (versions.length === 0) {
    const note = "There is none yet. One is kept every few minutes while you work.";
    return openDialog("Earlier versions", h("p", {}, note));
  }
  let [chosen] = versions;
  const changes = h("div", {}, drawDiff(file.text, chosen.text));
  const choose = (/** @type {string} */ at) => {
    chosen = versions[Number(at)];
    fill(changes, drawDiff(file.text, chosen.text));
  };
  const restore = async () => {
    await home.keep(file.name, file.text);
    editor.replace(chosen.text);
    dialog.close();
  };
  const choices = select(
    versions.map((it, at) => [String(at), when(it.time)]),
    "0",
    choose,
  );
  const note = h("p.note", {}, "Red would go and green come back. The present text is kept too.");
  const row = h(
    "div.row.bottom",
    {},
    field("Version", choices),
    mainButton("Go back to it", restore),
  );
  const dialog = openDialog("Earlier versions", h("div.stack", {}, row, note, changes));
  dialog.classList.add("wide");
}
