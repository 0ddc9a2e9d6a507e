// Slips of the hand.

import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { PHONE, button, click, headline, invite, openVenue, press, startGame } from "./venue.js";

/** Long enough for the server to answer the first half. */
const BETWEEN_MS = 120;

async function twice(locator, device) {
  await locator.scrollIntoViewIfNeeded();
  await sleep(400);
  const { x, y, width, height } = await locator.boundingBox();
  const [page, place] = [locator.page(), [x + width / 2, y + height / 2]];
  const session = await page.context().newCDPSession(page);
  // The times are the device's own, so that a slow machine does not make two clicks of them.
  const start = Date.now();
  for (const count of [1, 2]) {
    const timestamp = (start + (count - 1) * BETWEEN_MS) / 1000;
    const [at, touch] = [{ x: place[0], y: place[1] }, device === "finger"];
    for (const isDown of [true, false]) {
      if (touch)
        await session.send("Input.dispatchTouchEvent", {
          type: isDown ? "touchStart" : "touchEnd",
          touchPoints: isDown ? [at] : [],
          timestamp,
        });
      else
        await session.send("Input.dispatchMouseEvent", {
          type: isDown ? "mousePressed" : "mouseReleased",
          ...at,
          button: "left",
          clickCount: count,
          timestamp,
        });
    }
    await sleep(BETWEEN_MS);
  }
  await sleep(400);
}

test("a double tap plays one move", async (t) => {
  const page = await (await openVenue(t)).visitor(PHONE);
  await startGame(page, "Connect Four", ["On this screen"]);
  await twice(button(page, "d1"), "finger");
  await click(button(page, "a1"), "tap");
  await page.getByLabel("Disc of Player 2 on a1").waitFor();
  assert.equal(await page.locator(".piece").count(), 2);
});

test("a double click starts one game, with its seat", async (t) => {
  const page = await (await openVenue(t)).visitor();
  await twice(button(page, "Hex"));
  await twice(button(page, "Start the game"));
  await headline(page, "Your turn");
  const tables = await page.evaluate(() =>
    Object.keys(localStorage).filter((it) => it.includes("table.")),
  );
  assert.equal(tables.length, 1);
});

test("a piece that was picked can be put back, or changed for another", async (t) => {
  const page = await (await openVenue(t)).visitor();
  await startGame(page, "Breakthrough", ["On this screen"]);
  const at = async (field) => {
    const { x, y, width } = await page.getByLabel(`Pawn of Ann on ${field}`).boundingBox();
    await sleep(400);
    await page.mouse.click(x + width / 2, y + width / 2);
  };
  for (const putBack of [
    () => at("a2"),
    () => page.keyboard.press("Escape"),
    () => press(page, "Take back"),
  ]) {
    await sleep(400);
    await press(page, "Pawn of Ann on a2");
    await headline(page, "To where?");
    await putBack();
    await headline(page, "Which pawn?");
  }
  await press(page, "Pawn of Ann on a2");
  await headline(page, "To where?");
  await at("h2");
  await press(page, "h3");
  await headline(page, "Player 2's turn");
  assert.equal(await button(page, "Take back").count(), 0);
});

test("a hand-over keeps its secrets through a double click, and stops the clock", async (t) => {
  const rules = `GAME Whisper PLAYERS 2 { SECRET word = 0 }
    RULES { CHOOSE { "Listen" { ROLL 1 TO 9 AS me.word  SAY "the password is {me.word}" TO me } } END TURN }`;
  const page = await (await openVenue(t, { "whisper.bgl": rules })).visitor();
  await startGame(page, "Whisper", ["On this screen"], () =>
    page.getByLabel("Time for each decision").selectOption("5 minutes"),
  );
  await press(page, "I am Ann");
  await press(page, "Listen");
  await page.locator("#announcer", { hasText: "the password" }).waitFor({ state: "attached" });
  await twice(button(page, "Hide what Ann sees"));
  await button(page, "I am Player 2").waitFor();
  assert.doesNotMatch(await page.locator("body").textContent(), /password/i);
  assert.equal(await page.getByRole("timer").count(), 0);
  await press(page, "I am Player 2");
  await page.getByRole("timer").waitFor();
});

test("stepping through says when it is my turn, and ends on Escape", async (t) => {
  const venue = await openVenue(t);
  const ann = await venue.visitor();
  await startGame(ann, "Tic-tac-toe", ["A friend, by link"]);
  const bob = await invite(venue, ann);
  await press(ann, "a1");
  await press(ann, "Step through");
  await press(bob, "b2");
  await ann.locator(".explanation", { hasText: "It is your turn" }).waitFor();
  await ann.getByRole("slider", { name: "Move" }).press("Escape");
  await headline(ann, "Your turn");
});
