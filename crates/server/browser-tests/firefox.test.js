// The main paths in Firefox. Playwright drives only its own build of that, so these use Puppeteer.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import puppeteer from "puppeteer-core";

import { PATIENCE_MS, Server, findBrowser } from "./server.js";

const executablePath = findBrowser("FIREFOX", ["firefox-esr", "firefox"]);
const browser = await puppeteer.launch({
  browser: "firefox",
  executablePath,
  timeout: PATIENCE_MS,
});
after(() => browser.close());

async function openServer(t) {
  const [server, contexts, errors] = [new Server(), [], []];
  t.after(async () => {
    await Promise.all(contexts.map((it) => it.close()));
    await server.close();
    assert.deepEqual(errors, []);
  });
  await server.start();
  return async (url = server.address) => {
    contexts.push(await browser.createBrowserContext());
    const page = await contexts.at(-1).newPage();
    page.setDefaultTimeout(PATIENCE_MS);
    page.on("pageerror", (error) => errors.push(error.message));
    await page.setViewport({ width: 1280, height: 800 });
    await page.goto(url);
    return page;
  };
}

function find(page, selector, text) {
  const search = (parts, words) =>
    [...document.querySelectorAll(parts)].find(
      (it) => it.checkVisibility() && (it.ariaLabel ?? it.textContent).includes(words),
    );
  return page.waitForFunction(search, { polling: 50 }, selector, text);
}

async function press(page, name) {
  // Not the second half of a double click.
  await sleep(600);
  await (await find(page, "button, a", name)).click();
}

test("friends follow a round of dice, one resigns, and the lobby has the table", async (t) => {
  const visit = await openServer(t);
  const ann = await visit();
  await press(ann, "Liar's Dice");
  await ann.type('[aria-label="Name in seat 1"]', "Ann");
  await ann.select('select[aria-label="Seat 2"]', "friend");
  await press(ann, "Start the game");
  const link = await (await ann.waitForSelector("input[readonly]")).evaluate((it) => it.value);
  const bob = await visit(link);
  await press(bob, "Take seat 2");
  await press(ann, "10");
  await press(ann, "6");
  await press(bob, "Liar!");
  for (const page of [ann, bob]) {
    await find(page, ".narration span", "loses a die");
    await press(page, "Continue");
  }
  await bob.reload();
  await press(bob, "Leave");
  await press(bob, "Resign");
  await find(ann, ".explanation", "Player 2 resigned");
  await ann.click("a.logo");
  await find(ann, ".visit", "Ann won");
});

test("a piece is picked, put back and moved against a bot", async (t) => {
  const page = await (await openServer(t))();
  await press(page, "Breakthrough");
  await page.select('select[aria-label="Seat 2"]', "random");
  await press(page, "Start the game");
  await press(page, "on a2");
  await press(page, "Take back");
  await press(page, "on b2");
  await press(page, "b3");
  await find(page, ".log p", "Random bot moved a Pawn");
  const { width, height } = await (await page.$(".surface")).boundingBox();
  assert.ok(width > 400 && Math.abs(width - height) < 2, `${width} by ${height}`);
});

test("Baba is won by keyboard", async (t) => {
  const page = await (await openServer(t))();
  await press(page, "Baba");
  await find(page, ".headline", "Move 1");
  for (const key of ["Right", "Right", "Up", "Right", "Right", "Down"])
    await page.keyboard.press(`Arrow${key}`);
  await find(page, ".headline", "Solved in 6 moves");
});
