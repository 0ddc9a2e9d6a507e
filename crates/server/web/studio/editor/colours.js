// Enough of each language to colour and indent it. What a text means is the engines' to say.

import { StreamLanguage } from "../vendor/codemirror.js";

/** @typedef {[pattern: RegExp, tag: string | null][]} Tokens */

/** @type {Record<string, Tokens>} */
const TOKENS = {
  bgl: [
    [/\/\/.*/, "comment"],
    [/"(?:[^"\\]|\\.)*"?/, "string"],
    [/(?:true|false|null|me|this)(?![\p{L}\p{N}_])/u, "atom"],
    [/[A-Z]{2,}(?![\p{L}\p{N}_])/u, "keyword"],
    [/[.^]?[\p{L}_][\p{L}\p{N}\p{M}_]*/u, null],
    [/\d+/, "number"],
  ],
  baba: [
    [/#.*/, "comment"],
    [/[a-z]/, "keyword"],
    [/[A-Z]/, "string"],
  ],
  fw: [
    [/#.*/, "comment"],
    [/[a-z]+:/, "keyword"],
    [/\d+/, "number"],
  ],
};

/** @param {string} kind of file */
export function language(kind) {
  const isBgl = kind === "bgl";
  return StreamLanguage.define({
    startState: () => ({ depth: 0, isInComment: false }),
    token(stream, state) {
      if (state.isInComment || (isBgl && stream.match("/*"))) {
        state.isInComment = !stream.match(/.*?\*\//);
        if (state.isInComment) stream.skipToEnd();
        return "comment";
      }
      const found = TOKENS[kind]?.find(([pattern]) => stream.match(pattern));
      if (found) return found[1];
      const sign = stream.next();
      if (isBgl && sign === "{") state.depth += 1;
      if (isBgl && sign === "}") state.depth = Math.max(0, state.depth - 1);
      return null;
    },
    indent: ({ depth }, after, { unit }) =>
      Math.max(0, depth - Number(after.startsWith("}"))) * unit,
    languageData: { commentTokens: { line: isBgl ? "//" : "#" }, indentOnInput: /^\s*\}$/ },
  });
}
