// The static site beside the program, in Chromium: `benchmark.js PROGRAM`, after `site/build`.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";

import { chromium } from "playwright-core";

const root = join(import.meta.dirname, "../../../..");
const GAMES = { "connect-four": 10_000_000, hearts: 100_000, gemcutters: 100_000 };
const RUNS = 5;

const median = (/** @type {number[]} */ all) => all.sort((a, b) => a - b)[all.length >> 1];

const executablePath = execFileSync("which", [process.env.CHROMIUM ?? "chromium"])
  .toString()
  .trim();
const browser = await chromium.launch({ executablePath });
const context = await browser.newContext();
await context.route("http://localhost/*", (route) => {
  const name = new URL(route.request().url()).pathname;
  return route.fulfill({ path: join(root, "target/site", name) });
});
const page = await context.newPage();
const editor = page.locator(".editor .cm-content");

/**
 * The milliseconds from typing this, as the first of the `RULES`, to the page's having a text.
 * @param {string} typed
 * @param {string} selector
 * @param {string} text
 */
async function timeEdit(typed, selector, text) {
  await editor.press("Control+Home");
  await editor.press("Control+f");
  await page.keyboard.type("RULES {\n");
  await page.keyboard.press("Escape");
  await page.waitForTimeout(2000);
  const time = page.evaluate(
    ([where, words]) =>
      new Promise((resolve) => {
        let start = 0;
        addEventListener("beforeinput", () => (start = performance.now()), {
          capture: true,
          once: true,
        });
        new MutationObserver(() => {
          const isThere = [...document.querySelectorAll(where)].some((it) =>
            it.textContent.includes(words),
          );
          if (start && isThere) resolve(performance.now() - start);
        }).observe(document.body, { subtree: true, childList: true, characterData: true });
      }),
    [selector, text],
  );
  await page.waitForTimeout(100);
  await page.keyboard.insertText(`RULES { ${typed} `);
  const milliseconds = Number(await time);
  await editor.press("Control+z");
  return milliseconds;
}

/** @param {number} games */
async function timePlaytest(games) {
  await page.getByLabel("Games", { exact: true }).fill(String(games));
  await page.waitForTimeout(500);
  const start = performance.now();
  await page.getByRole("button", { name: "Run again" }).click();
  await page.locator("progress").waitFor();
  await page.locator("progress").waitFor({ state: "detached", timeout: 0 });
  return (performance.now() - start) / 1000;
}

for (const [game, games] of Object.entries(GAMES)) {
  await page.goto("http://localhost/index.html");
  await page.locator(`[data-starter="${game}"] button`).last().click();
  await page.getByText(/games in/).waitFor();
  const times = /** @type {number[][]} */ ([[], [], [], []]);
  for (let run = 0; run < RUNS; run++) {
    times[0].push(await timeEdit(`me.slip${run} += 1`, ".remarks li", `slip${run}`));
    times[1].push(await timeEdit(`SAY "Edit ${run}"`, ".game", `Edit ${run}`));
  }
  await page.waitForTimeout(5000);
  for (let run = 0; run < RUNS; run++) {
    const [line, start] = [
      ["playtest", game, `--games=${games}`, "--seed=1", "--json"],
      performance.now(),
    ];
    const { wins } = JSON.parse(execFileSync(process.argv[2], line).toString());
    times[2].push((performance.now() - start) / 1000);
    times[3].push(await timePlaytest(games));
    const shown = await page.locator("tr", { hasText: "Seat 1 wins" }).innerText();
    assert.ok(shown.includes(`${((100 * wins[0]) / games).toFixed(1)}%`), shown);
  }
  const [errors, newGame, native, site] = times.map(median);
  console.log(
    `${game}: errors ${errors.toFixed(0)} ms, game ${newGame.toFixed(0)} ms; ${games} games in ` +
      `${native.toFixed(2)} s, and ${site.toFixed(2)} s in the site: ${(native / site).toFixed(2)} of the speed`,
  );
}
await browser.close();
