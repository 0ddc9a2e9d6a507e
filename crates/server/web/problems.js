// Errors and warnings, each with its line.

/** @import { Problem } from "./protocol.js" */
import { h } from "./dom.js";

/** @param {Problem[]} problems */
export function problemList(problems) {
  return problems.length > 0 && h("ul.problems", {}, problems.map(problemItem));
}

/** @param {Problem} problem */
function problemItem({ severity, message, file, line, column, excerpt, hints }) {
  const place = [file, line && `line ${line}`, column && `column ${column}`].filter(Boolean);
  return h(
    "li",
    { "data-severity": severity },
    h("p", {}, h("strong", {}, severity === "error" ? "Error: " : "Warning: "), quoted(message)),
    place.length > 0 && h("p.place", {}, place.join(", ")),
    excerpt && h("pre", {}, excerpt[0].trimStart(), h("mark", {}, excerpt[1] || " "), excerpt[2]),
    hints.map((hint) => h("p.hint", {}, quoted(hint))),
  );
}

/**
 * Messages put code between backticks.
 * @param {string} text
 */
export function quoted(text) {
  return text.split("`").map((part, index) => (index % 2 ? h("code", {}, part) : part));
}

/** @param {string} text */
export function paragraphs(text) {
  return text.split("\n\n").map((paragraph) => paragraph && h("p", {}, quoted(paragraph)));
}
