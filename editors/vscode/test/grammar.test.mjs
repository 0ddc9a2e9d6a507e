import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { test } from "node:test";
import oniguruma from "vscode-oniguruma";
import textmate from "vscode-textmate";

const here = (path) => new URL(path, import.meta.url);

await oniguruma.loadWASM(readFileSync(here("../node_modules/vscode-oniguruma/release/onig.wasm")));
const grammar = await new textmate.Registry({
  onigLib: Promise.resolve(oniguruma),
  loadGrammar: async () => JSON.parse(readFileSync(here("../syntaxes/bgl.tmLanguage.json"))),
}).loadGrammar("source.bgl");

// Each piece that is not blank, with its innermost scope.
function tokenise(text) {
  let stack = textmate.INITIAL;
  const pieces = text.split("\n").flatMap((line) => {
    const { tokens, ruleStack } = grammar.tokenizeLine(line, stack);
    stack = ruleStack;
    return tokens.map((it) => [line.slice(it.startIndex, it.endIndex).trim(), it.scopes.at(-1)]);
  });
  return { pieces: pieces.filter(([piece]) => piece), depth: stack.depth };
}

function hasScopes(text, expected) {
  const scopes = Object.fromEntries(tokenise(text).pieces);
  for (const [piece, scope] of Object.entries(expected)) {
    assert.equal(scopes[piece], `${scope}.bgl`, piece);
  }
}

test("words, names and signs", () => {
  hasScopes(
    "TOKEN Läufer LIMIT 8\nDEFINE frei(f) = f.token != null AND COUNT(CARD IN me) > g(x2)",
    {
      TOKEN: "storage.type",
      Läufer: "entity.name.type",
      LIMIT: "storage.modifier",
      8: "constant.numeric",
      frei: "entity.name.function",
      token: "variable.other.property",
      "!=": "keyword.operator",
      null: "constant.language",
      COUNT: "support.function",
      IN: "keyword.other",
      me: "variable.language",
      g: "entity.name.function",
      x2: "variable.other",
    },
  );
});

test("a name that looks like a word is a name", () => {
  const names = ["^LINE", "WINé", "éWIN", "WIN_2", "win", "meal", "点"];
  hasScopes(names.join(" "), Object.fromEntries(names.map((name) => [name, "variable.other"])));
  hasScopes("LINE += COUNT(FIELD) + RING.a", {
    LINE: "variable.other",
    COUNT: "support.function",
    RING: "variable.other",
  });
});

test("texts and comments", () => {
  hasScopes('SAY "🎲 {me.score} \\" // IF" /* "\nWIN */ SELECT "{x}" // LOSE', {
    "{me.score}": "variable.other.interpolated",
    '\\"': "constant.character.escape",
    "// IF": "string.quoted.double",
    WIN: "comment.block",
    SELECT: "keyword.control",
    "{x}": "string.quoted.double",
    "// LOSE": "comment.line.double-slash",
  });
});

test("in the bundled games, all but punctuation has a colour, and words have theirs", () => {
  const games = readdirSync(here("../../../games")).filter((name) => name.endsWith(".bgl"));
  assert.ok(games.length > 10);
  for (const game of games) {
    const { pieces, depth } = tokenise(readFileSync(here(`../../../games/${game}`), "utf8"));
    assert.equal(depth, 1, game);
    for (const [piece, scope] of pieces) {
      if (scope === "source.bgl") assert.match(piece, /^[{}()[\],.\s]+$/, game);
      if (/^(variable|entity)/.test(scope)) assert.doesNotMatch(piece, /^[A-Z]{2,}$/, game);
    }
  }
});
