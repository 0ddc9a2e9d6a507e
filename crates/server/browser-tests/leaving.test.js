// Leaving a table, and finding it again.

import assert from "node:assert/strict";
import { test } from "node:test";

import {
  assertAccessible,
  click,
  clickAnyMove,
  goHome,
  headline,
  invite,
  openVenue,
  playToTheEnd,
  press,
  says,
  startGame,
} from "./venue.js";

async function twoAt(t, title) {
  const venue = await openVenue(t);
  const ann = await venue.visitor();
  await startGame(ann, title, ["A friend, by link"]);
  const invitation = await ann.getByLabel("Invitation link").inputValue();
  return { venue, ann, invitation, bob: await invite(venue, ann) };
}

async function leave(page, how) {
  await press(page, "Leave");
  await press(page, how);
}

test("one resigns, and finds the rematch in the lobby", async (t) => {
  const { ann, bob } = await twoAt(t, "Hex");
  await leave(bob, "Resign");
  await headline(ann, "Ann wins");
  assert.equal(await ann.locator(".explanation").textContent(), "Bob resigned");
  await goHome(bob);
  await bob.locator(".visit", { hasText: "Ann won" }).waitFor();
  await press(ann, "Rematch");
  await headline(ann, "Waiting for Bob");
  await click(bob.locator(".visit a", { hasText: "Your turn" }));
  await headline(bob, "Your turn");
});

test("a bot takes a seat that is given to it, or left empty, until its player is back", async (t) => {
  const { ann, bob } = await twoAt(t, "Connect Four");
  await leave(ann, "Let a bot play for me");
  await headline(bob, "Your turn");
  await press(ann, "Take the seat back");
  await goHome(bob);
  await press(ann, "Let a bot play for Bob");
  await headline(ann, "Your turn");
  await bob.goBack();
  await says(bob, "A bot is playing for Bob");
});

test("a time-out among three leaves the others a game", async (t) => {
  const venue = await openVenue(t);
  const ann = await venue.visitor();
  await startGame(ann, "Goofspiel", [], async () => {
    await ann.getByLabel("Players").selectOption("3");
    await ann.getByLabel("Cards for each player").fill("3");
    await ann.getByLabel("Time for each decision").selectOption("10 seconds");
    await ann.getByLabel("Seat 2", { exact: true }).selectOption("friend");
    await ann.getByLabel("Seat 3", { exact: true }).selectOption("random");
  });
  const bob = await invite(venue, ann);
  await says(ann, "Ann ran out of time, so a bot plays the seat out");
  assert.doesNotMatch(await playToTheEnd([bob]), /Ann|Stuck/);
});

test("a table is ended, and goes when both have deleted it", async (t) => {
  const { venue, ann, bob } = await twoAt(t, "Othello");
  const spectator = await venue.visitor({}, ann.url());
  await press(ann, "Leave");
  await assertAccessible(ann);
  await press(ann, "End the game");
  await headline(bob, "No result");
  await leave(ann, "Delete the table");
  await ann.locator(".tile").first().waitFor();
  assert.equal(await ann.locator(".visit").count(), 0);
  await goHome(bob);
  await press(bob, "Delete this table of Othello");
  await press(bob, "Delete the table");
  await bob.locator(".visit").waitFor({ state: "hidden" });
  await says(spectator, "This table has been deleted");
});

test("the lobby lists every table, with its date and whose turn it is", async (t) => {
  const page = await (await openVenue(t)).visitor({ locale: "en-GB", reducedMotion: "reduce" });
  for (let table = 0; table < 9; table += 1) {
    await startGame(page, "Pig", ["On this screen"]);
    await goHome(page);
  }
  await page
    .locator(".visit", { hasText: /Your turn.*\d+ \w+ \d{4}/ })
    .nth(8)
    .waitFor();
  await assertAccessible(page);
});

test("another's seat link, or a mistyped one, leaves this browser its seat", async (t) => {
  const { venue, ann, bob, invitation } = await twoAt(t, "Tic-tac-toe");
  await press(bob, "Invite");
  const link = await bob.getByLabel("Your own seat").inputValue();
  await ann.goto(link);
  await says(ann, "That link is for Bob. This browser keeps the seat of Ann.");
  await ann.goto(link.replace(/.$/, (digit) => (digit === "0" ? "1" : "0")));
  await says(ann, "That link holds no seat");
  await ann.reload();
  await headline(ann, "Your turn");
  await clickAnyMove(ann);
  await headline(await venue.visitor({}, link), "Your turn");
  await says(await venue.visitor({}, invitation), "All the seats are taken");
});
