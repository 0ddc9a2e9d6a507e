// What happens between decisions, and how modern games are drawn.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import {
  button,
  click,
  clickAnyMove,
  goHome,
  headline,
  invite,
  openVenue,
  press,
  startGame,
} from "./venue.js";

const narration = (page, text) => page.locator(".narration", { hasText: text }).waitFor();

test("the last card of a trick is on the table until it has been seen", async (t) => {
  const page = await (await openVenue(t)).visitor({ pace: "wait" });
  await startGame(page, "Hearts", ["Random bot", "Random bot", "Random bot"]);
  const trick = page.locator('.shared [aria-label*="trick"] .card');
  for (;;) {
    const next = page.locator("[data-move], .playback [data-main]").first();
    await next.waitFor();
    if ((await trick.count()) === 4) break;
    await next.dispatchEvent("click");
  }
  assert.equal(await page.locator("[data-move]").count(), 0);
  await press(page, "Continue");
  await page.locator(".log", { hasText: /took .* from the trick/ }).waitFor();
});

test("a challenge shows every die, the count and the loser, and waits", async (t) => {
  const venue = await openVenue(t);
  const ann = await venue.visitor({ pace: "usual" });
  await startGame(ann, "Liar's Dice", ["A friend, by link"]);
  const bob = await invite(venue, ann);
  await press(ann, "10");
  await press(ann, "6");
  await press(bob, "Liar!");
  await narration(ann, /Bob showed 5 Dice: .* In all: .* loses a die/);
  assert.equal(await ann.locator(".piece", { hasText: /[1-6]/ }).count(), 10);
  await press(ann, "Continue");
  await ann.locator(".log", { hasText: /Ann has \d Dice on Table: pips/ }).waitFor();

  await press(ann, "Step through");
  await press(ann, "Previous step");
  await ann.getByRole("slider", { name: "Step" }).press("Home");
  await narration(ann, "In all: ");
});

test("a column takes a click anywhere, and the ending marks its line and says why", async (t) => {
  const page = await (await openVenue(t)).visitor();
  await startGame(page, "Connect Four", ["On this screen"], () =>
    page.getByLabel("Discs in a row to win").fill("3"),
  );
  await page.locator(".changed-options", { hasText: "Discs in a row to win: 3" }).waitFor();
  await press(page, "How to play");
  await page.locator("dialog", { hasText: "A row of 3 of your discs" }).waitFor();
  await press(page, "Close");
  for (const [move, column] of [..."ababa"].entries()) {
    await click(page.locator(`.spot[aria-label="${column}6"]`));
    await page.locator(".piece").nth(move).waitFor();
  }
  await headline(page, "Ann wins");
  assert.equal(await page.locator(".explanation").textContent(), "Ann has 3 in a row");
  assert.equal(await page.locator(".decisive").count(), 3);
});

test("a board is turned to the one who looks at it", async (t) => {
  const venue = await openVenue(t);
  const ann = await venue.visitor();
  await startGame(ann, "Chess", ["A friend, by link"]);
  const bob = await invite(venue, ann);
  const height = async (page, who) => (await page.getByLabel(`King of ${who}`).boundingBox()).y;
  assert.ok((await height(ann, "Ann")) > (await height(ann, "Bob")));
  assert.ok((await height(bob, "Ann")) < (await height(bob, "Bob")));
});

const FAIR = `GAME Fair PLAYERS 2 { PUBLIC DECK bought }
NAMES Good { Wool COLOR "white"  Clay COLOR "brown"  Iron COLOR "grey" }
CARD Owl IMAGE "owl.png" { }
CARD Ware { n = EACH 1 TO 15 }
CARD Hen { }
PUBLIC DECK loft SHOWN AS TABLEAU { 3 Owl  Hen }
PRIVATE DECK stock { Ware }
GRID Unused 3 BY 3
SETUP { DEAL ALL FROM stock TO me.bought }
RULES {
  CHOOSE {
    SELECT "Bid" NUMBER AS bid IN 1 TO 90 { SAY "A bid of {bid}" }
    SELECT "Sell" Good AS good { }
  }
  END TURN
}`;

test("cards, counts, images and long ranges are drawn for people", async (t) => {
  const owl = readFileSync(new URL("../../../docs/pictures/cards.png", import.meta.url));
  const page = await (await openVenue(t, { "fair.bgl": FAIR, "owl.png": owl })).visitor();
  await startGame(page, "Fair", ["On this screen"]);
  await press(page, "I am Ann");
  await button(page, "Wool").waitFor();
  assert.equal(
    await page.getByRole("group", { name: "Ann's bought" }).locator(".card").count(),
    15,
  );
  assert.deepEqual(await page.locator(".shared .copies").allTextContents(), ["×3"]);
  await page.waitForFunction(() => document.querySelector(".scene .image").naturalWidth > 0);
  assert.equal(await page.locator(".board").count(), 0);
  assert.deepEqual(
    await page.getByRole("group", { name: "Sell" }).getByRole("button").allTextContents(),
    ["Wool", "Clay", "Iron"],
  );
  await page.getByRole("group", { name: "Bid" }).getByRole("slider").press("End");
  await button(page, "Less").dblclick();
  await press(page, "Choose 88");
  await narration(page, "A bid of 88");

  await goHome(page);
  await startGame(page, "Gemcutters", ["Random bot"]);
  const row = page.locator('[data-role="row"]').first().locator(".card");
  const boxes = await Promise.all((await row.all()).map((it) => it.boundingBox()));
  assert.equal(boxes.length, 4);
  assert.ok(boxes.slice(1).every((box, at) => box.x >= boxes[at].x + boxes[at].width));
  const counts = await row.locator(".count").allTextContents();
  assert.ok(counts.length >= 4 && !counts.includes("0"), String(counts));
  assert.ok(await clickAnyMove(page));
});
