// Games, played as people play them.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import {
  PHONE,
  click,
  clickAnyMove,
  goHome,
  headline,
  invite,
  openVenue,
  playToTheEnd,
  press,
  startGame,
} from "./venue.js";

async function download(page, name) {
  const [file] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("link", { name, exact: true }).click(),
  ]);
  return readFileSync(await file.path());
}

const faces = (page, player) =>
  page
    .getByRole("group", { name: `${player}'s hand` })
    .locator(".card:not(.back)")
    .count();

test("two browsers finish a card game, through a reload and a killed server", async (t) => {
  const venue = await openVenue(t);
  const ann = await venue.visitor();
  await startGame(ann, "Goofspiel", ["A friend, by link"], () =>
    ann.getByRole("spinbutton", { name: "Cards for each player" }).fill("5"),
  );
  const bob = await invite(venue, ann, PHONE);
  const spectator = await venue.visitor({}, ann.url());
  await headline(spectator, "Waiting for Ann");
  const seen = [ann, bob, spectator].flatMap((page) => [faces(page, "Ann"), faces(page, "Bob")]);
  assert.deepEqual(await Promise.all(seen), [5, 0, 0, 5, 0, 0]);

  await clickAnyMove(ann);
  await bob.reload();
  await headline(bob, "Your turn");
  await venue.kill();
  await bob.getByText("The connection is lost").waitFor();
  await venue.start();
  for (const page of [ann, bob])
    await page.getByText("The connection is lost").waitFor({ state: "hidden" });
  await ann.getByText("away").waitFor({ state: "hidden" });

  const result = await playToTheEnd([ann, bob]);
  assert.match(result, /^(Ann wins|Bob wins|A draw)/);
  await headline(bob, result);
  await headline(spectator, result);
  assert.ok(JSON.parse(await download(ann, "Record")).moves.length >= 8);
  assert.equal((await download(ann, "GIF")).toString("latin1", 0, 6), "GIF89a");

  await press(spectator, "Step through");
  await spectator.keyboard.press("Home");
  await headline(spectator, "The start");
  assert.deepEqual([await faces(spectator, "Ann"), await faces(spectator, "Bob")], [5, 5]);

  await press(ann, "Rematch");
  await press(bob, "Go to the new table");
  // Both bid at once, and Bob now has the first seat.
  await headline(bob, "Your turn");
  await headline(ann, "Your turn");
  await clickAnyMove(ann);
  await headline(ann, "Waiting for Bob");
});

test("a person plays a bot, by keyboard alone", async (t) => {
  const page = await (await openVenue(t)).visitor();
  await startGame(page, "Tic-tac-toe", ["Medium bot"]);
  for (const key of [
    "ArrowUp",
    "ArrowUp",
    "ArrowUp",
    "ArrowDown",
    "ArrowLeft",
    "ArrowLeft",
    "ArrowRight",
  ]) {
    await page.keyboard.press(key);
  }
  await page.keyboard.press("Enter");
  await page.getByRole("img", { name: "Mark of Ann on b2" }).waitFor();
  await page.locator("#announcer", { hasText: /Medium bot put.*Your turn/ }).waitFor();
  for (let marks = 2; (await page.locator('[data-mood="result"]').count()) === 0; marks += 1) {
    await page.keyboard.press("Enter");
    await page
      .getByRole("img", { name: "Mark of Ann" })
      .nth(marks - 1)
      .waitFor();
    await page.locator('[data-mood="mine"], [data-mood="result"]').waitFor();
  }
  assert.match(
    await page.locator(".headline").textContent(),
    /^(Ann wins|Medium bot wins|A draw)$/,
  );
});

test("a piece glides to where it was moved", async (t) => {
  const page = await (await openVenue(t)).visitor();
  await startGame(page, "Breakthrough", ["On this screen"]);
  await page.evaluate(() => {
    const { animate } = Element.prototype;
    window.glided = [];
    Element.prototype.animate = function (frames, timing) {
      window.glided.push([this.ariaLabel, "transform" in frames]);
      return animate.call(this, frames, timing);
    };
  });
  await press(page, "Pawn of Ann on a2");
  await press(page, "a3");
  await headline(page, "Player 2's turn");
  assert.deepEqual(await page.evaluate(() => window.glided), [["Pawn of Ann on a3", true]]);
});

test("a shared screen hides one hand before it shows the next", async (t) => {
  const page = await (await openVenue(t)).visitor();
  await startGame(page, "Kuhn Poker", ["On this screen"], () =>
    page.getByLabel("Name in seat 2").fill("Bob"),
  );
  const shown = async () => [await faces(page, "Ann"), await faces(page, "Bob")];
  assert.deepEqual(await shown(), [0, 0]);
  await press(page, "I am Ann");
  await press(page, "Bet");
  await headline(page, "Pass the screen to Bob");
  assert.deepEqual(await shown(), [1, 0]);
  await press(page, "Hide what Ann sees");
  await press(page, "I am Bob");
  await headline(page, "Bob's turn");
  assert.deepEqual(await shown(), [0, 1]);
});

test("the clock shows, and loses the game", async (t) => {
  const page = await (await openVenue(t)).visitor();
  await startGame(page, "Hex", ["Easy bot"], () =>
    page.getByLabel("Time for each decision").selectOption("10 seconds"),
  );
  await page.getByRole("timer").waitFor();
  await headline(page, "Easy bot wins");
  await page.locator(".explanation", { hasText: "Ann ran out of time" }).waitFor();
  await page.locator(".log", { hasText: "Ann ran out of time" }).waitFor();
});

test("Baba is won by keyboard, with a take-back, a restart and a hint", async (t) => {
  const page = await (await openVenue(t)).visitor();
  await press(page, "Baba");
  await headline(page, "Move 1");
  for (const key of ["ArrowLeft", "a", "z"]) await page.keyboard.press(key);
  await headline(page, "Move 2");
  await page.keyboard.press("r");
  await headline(page, "Move 1");
  await page.keyboard.press("h");
  await headline(page, "You can win in 6 more moves");
  for (const key of ["Right", "Right", "Up", "Right", "Right", "Down"])
    await page.keyboard.press(`Arrow${key}`);
  await headline(page, "Solved in 6 moves");
  await press(page, "Next level");
  await page.getByRole("heading", { name: "First steps" }).waitFor();
  await goHome(page);
  await page
    .locator(".tile", { hasText: "Solved" })
    .getByRole("heading", { name: "Baba" })
    .waitFor();
});

test("under the Keke rules the space bar waits, and pieces share a cell", async (t) => {
  const page = await (await openVenue(t)).visitor();
  await press(page, "Courier");
  await headline(page, "Move 1");
  await page.keyboard.press("Space");
  await page.locator(".log li:last-child", { hasText: "Waited" }).waitFor();
  for (const key of "ddsssaa") await page.keyboard.press(key);
  await headline(page, "Move 9");
  for (const thing of ["baba", "flag"])
    await page.getByLabel(`A ${thing}, row 6, column 3`).waitFor();
});

test("Baba takes swipes", async (t) => {
  const page = await (await openVenue(t)).visitor(PHONE);
  await press(page, "Baba");
  await headline(page, "Move 1");
  const { x, y, width, height } = await page.locator(".surface").boundingBox();
  const finger = await page.context().newCDPSession(page);
  for (const [across, down, word] of [
    [0, -70, "up"],
    [70, 0, "right"],
  ]) {
    const at = (share) => [{ x: x + width / 2 + across * share, y: y + height / 2 + down * share }];
    await finger.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: at(0) });
    await finger.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: at(1) });
    await finger.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
    await page.locator(".log li:last-child", { hasText: word }).waitFor();
  }
  await headline(page, "Move 3");
});

test("a Format War duel is played with a pasted deck, and its rules run step by step", async (t) => {
  const page = await (await openVenue(t)).visitor({ pace: "usual" });
  // Each pick leaves the bytes as they were and costs a quarter of the steps, so the duel is short.
  const rules = Array.from({ length: 32 }, (_, value) => `${value}: ${"><".repeat(64 + value)}`);
  const deck = `name: Pacer\nedition: standard\n${rules.join("\n")}\n`;
  await startGame(page, "Format War", ["On this screen"], async () => {
    await page.getByLabel("swap:").uncheck();
    await page.getByLabel("Deck of seat 1").selectOption("Paste or write a deck…");
    await page.getByLabel("Text of deck 1").fill("edition: standard\n1: +x\n");
    await page.locator(".problems", { hasText: "line 2, column 5" }).waitFor();
    await page.getByLabel("Text of deck 1").fill(deck);
    await page.getByLabel("Deck of seat 2").selectOption("Paste or write a deck…");
    await page.getByLabel("Text of deck 2").fill(deck);
    await page.locator(".problems").waitFor({ state: "hidden" });
  });
  await click(page.locator("[data-move]").first());
  await headline(page, /The rule runs: step \d+ of \d+/);
  await headline(page, "turn");

  await press(page, "Step through");
  await page.getByRole("slider", { name: "Step" }).press("Home");
  await headline(page, "step 1 of");
  assert.equal(await page.locator(".routines mark").textContent(), ">");
  await press(page, "Next step");
  await headline(page, "step 2 of");
  assert.equal(await page.locator(".routines mark").textContent(), "<");
  await press(page, "Back to the game");

  await page.emulateMedia({ reducedMotion: "reduce" });
  assert.match(await playToTheEnd([page]), /^(Ann|Player 2) wins/);
});
