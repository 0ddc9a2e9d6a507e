// The WebAssembly that the site compiles rules to must play the very games of native code.

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";

import { PROGRAM, TARGET } from "./server.js";

const GENERATED = Number(process.env.GENERATED ?? 150);

const bindings = readFileSync(join(TARGET, "wasm/bound/engines.js"), "base64");
const { Engines, initSync } = await import(`data:text/javascript;base64,${bindings}`);
initSync({ module: readFileSync(join(TARGET, "site/engines.wasm")) });
const engines = new Engines();

function ask(request) {
  const { answer, refusal } = JSON.parse(engines.answer(JSON.stringify(request), () => {}));
  return refusal ? assert.fail(refusal.message) : answer;
}

function assertAgree(folder, { name, text }, games, bot) {
  writeFileSync(join(folder, name), text);
  const words = ["playtest", name, "--json", "--seed=3", `--games=${games}`, `--seats=${bot}`];
  const native = JSON.parse(spawnSync(PROGRAM, words, { cwd: folder, maxBuffer: 1 << 28 }).stdout);
  const site = ask({ type: "playtest", setup: { name, text }, seed: "3", games, bot });
  assert.deepEqual(
    [site.interpreted, site.games, site.wins, site.lengths.sum],
    [false, native.games, native.wins, Math.round(native.mean_decisions * native.games)],
    name,
  );
}

function scratch(t) {
  const folder = mkdtempSync(join(tmpdir(), "ruleplay-"));
  t.after(() => rmSync(folder, { recursive: true }));
  return folder;
}

test("every bundled game has the figures of the command", (t) => {
  const [folder, games] = [
    scratch(t),
    ask({ type: "starters" }).filter((it) => it.name.endsWith(".bgl")),
  ];
  assert.ok(games.length > 30);
  for (const game of games) {
    assertAgree(folder, game, 200, "random");
    assertAgree(folder, game, 1, "mcts:4");
  }
});

test("so have generated games", (t) => {
  const seeds = Array.from({ length: GENERATED }, (_, seed) => String(seed));
  const programs = execFileSync(join(TARGET, "debug/examples/generate"), seeds, {
    maxBuffer: 1 << 28,
  });
  const [folder, texts] = [scratch(t), String(programs).split("\f")];
  assert.equal(texts.length, GENERATED);
  texts.forEach((text, seed) => assertAgree(folder, { name: `${seed}.bgl`, text }, 30, "random"));
});

test("the site is at most 3 MB zipped", () => {
  const sizes = readdirSync(join(TARGET, "site")).map(
    (it) => gzipSync(readFileSync(join(TARGET, "site", it))).length,
  );
  const total = sizes.reduce((sum, it) => sum + it);
  assert.ok(total <= 3_000_000, `${total} bytes`);
});
