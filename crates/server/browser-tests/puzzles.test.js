// Baba and Format War, as their players meet them.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { PHONE, click, headline, openVenue, press, says } from "./venue.js";

const row = (cells, width) => [...cells.padEnd(width, ".")].join(" ");
const level = (width) =>
  ["biy.fin", "", `B${".".repeat(width - 2)}F`].map((it) => row(it, width)).join("\n");

test("the view follows the player through a level that is wider than a phone", async (t) => {
  const page = await (await openVenue(t, { "long.baba": level(40) })).visitor(PHONE);
  await press(page, "Long");
  await headline(page, "Move 1");
  for (let step = 0; step < 30; step += 1) await page.keyboard.press("ArrowRight");
  await headline(page, "Move 31");
  const { x, width } = await page.locator(".piece[data-marked]").boundingBox();
  assert.ok(x >= 0 && x + width <= PHONE.viewport.width && width >= 24, `${x} ${width}`);
});

test("the space bar repeats no button, dying is said, and levels come by their numbers", async (t) => {
  const fatal = [".......", "biy.fin", ".......", "B.....F"].map((it) => row(it, 7)).join("\n");
  const page = await (
    await openVenue(t, { "level-10.baba": level(9), "level-2.baba": fatal })
  ).visitor();
  await says(page, "Level 10");
  assert.deepEqual((await page.locator(".tile h3").allTextContents()).slice(0, 2), [
    "Level 2",
    "Level 10",
  ]);
  await press(page, "Level 2");
  await click(page.locator('[data-arrow="up"]'));
  await headline(page, "Move 2");
  await page.keyboard.press("Space");
  for (const key of ["ArrowDown", "ArrowUp"]) await page.keyboard.press(key);
  await headline(page, "Move 4");
  await page.keyboard.press("ArrowUp");
  await page.locator(".dock", { hasText: "Nothing on the grid is you" }).waitFor();
});

test("the dialog of a duel keeps a typed deck, and shows what a deck needs", async (t) => {
  const files = { "pointer.fw": "name: Pointer\nedition: standard\n1: @\n" };
  const page = await (await openVenue(t, files)).visitor();
  const ladder = readFileSync(
    new URL("../../../games/format-war/ladder.fw", import.meta.url),
    "utf8",
  );
  const heavy = ladder.replace("buffer: 18", "buffer: 200");
  await press(page, "Format War");
  await says(page, "Half of each deck's rules will go to the other player");
  await says(page, "the larger sum of bytes wins");
  await page.getByLabel("Deck of seat 2").selectOption("ladder");
  await page.getByLabel("Deck of seat 1").selectOption("Paste or write a deck…");
  await page.getByLabel("Text of deck 1").fill(heavy);
  await page.locator("dialog .problems", { hasText: "start_cap" }).waitFor();
  await page.getByLabel("start_cap").fill("250");
  await page.locator("dialog .problems").waitFor({ state: "hidden" });
  await page.mouse.click(3, 3);
  assert.equal(await page.getByLabel("Text of deck 1").inputValue(), heavy);
  await press(page, "Close");

  await press(page, "Format War");
  await page.getByLabel("Deck of seat 1").selectOption("Paste or write a deck…");
  assert.equal(await page.getByLabel("Text of deck 1").inputValue(), heavy);
  await page.getByLabel("Deck of seat 1").selectOption({ label: "Pointer (standard, with index)" });
  assert.ok(await page.getByLabel("index:").isChecked());
  await press(page, "Start the game");
  await page.locator(".log", { hasText: "exchanged half their rules" }).waitFor();
});
