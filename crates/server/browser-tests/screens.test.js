// Every game on a small screen, and the main screens for a screen reader, in light and dark.

import assert from "node:assert/strict";
import { test } from "node:test";

import {
  PHONE,
  assertAccessible,
  clickAnyMove,
  goHome,
  headline,
  says,
  click,
  button,
  openVenue,
  press,
  startGame,
} from "./venue.js";

test("every bundled game can be played on a phone, and fits its width", async (t) => {
  const page = await (await openVenue(t)).visitor({ ...PHONE, reducedMotion: "reduce" });
  const titles = page.locator(".tile:has(.tags) h3");
  await titles.first().waitFor();
  const games = await titles.allTextContents();
  assert.ok(games.length >= 20);
  for (const title of games) {
    await startGame(page, title, [], async () => {
      for (const seat of await page.locator(".seat-row select").all())
        await seat.selectOption("here");
    });
    for (let moves = 0; moves < 2; moves += 1) {
      while ((await page.locator("[data-move]").count()) === 0) {
        const name = await page.locator(".actions [data-main]").textContent();
        await press(page, name);
        await page.getByRole("button", { name, exact: true }).waitFor({ state: "hidden" });
      }
      await clickAnyMove(page);
    }
    const width = await page.evaluate(() => document.documentElement.scrollWidth);
    assert.equal(width, PHONE.viewport.width, title);
    await goHome(page);
  }
});

for (const colorScheme of ["light", "dark"]) {
  test(`the main screens pass axe's checks in ${colorScheme}`, async (t) => {
    const page = await (await openVenue(t)).visitor({ colorScheme, reducedMotion: "reduce" });
    await page.locator(".picture").first().waitFor();
    await assertAccessible(page);
    await startGame(page, "Love Letter", ["A friend, by link"], () => assertAccessible(page));
    await assertAccessible(page);
    for (const title of ["Othello", "Format War"]) {
      await goHome(page);
      await startGame(page, title, ["On this screen"]);
      await clickAnyMove(page);
      await assertAccessible(page);
    }
    await goHome(page);
    await press(page, "Baba");
    await headline(page, "Move 1");
    await assertAccessible(page);
  });
}

test("a link to no table says so", async (t) => {
  const venue = await openVenue(t);
  const page = await venue.visitor({}, `${venue.address}/t/123`);
  await page.getByText("There is no table at this address").waitFor();
});

test("on a phone, hexes can be tapped, cards read, and the hand seen", async (t) => {
  const page = await (await openVenue(t)).visitor({ ...PHONE, reducedMotion: "reduce" });
  await startGame(page, "Hex", ["On this screen"]);
  assert.ok((await button(page, "f6").boundingBox()).width >= 36);
  assert.equal(await page.locator(".board-side").count(), 4);

  await goHome(page);
  await startGame(page, "Love Letter", ["Random bot"]);
  while ((await page.locator(".others .card-title").count()) === 0) await clickAnyMove(page);
  const sizes = await page
    .locator(".card span")
    .evaluateAll((parts) =>
      parts
        .filter((it) => it.checkVisibility())
        .map((it) => parseFloat(getComputedStyle(it).fontSize)),
    );
  assert.ok(Math.min(...sizes) >= 9, String(sizes));
  await click(page.locator(".others .card:not(.back)").first());
  await page.locator("dialog .card-text").first().waitFor();
  await press(page, "Close");

  await goHome(page);
  await startGame(page, "Little Kingdom", ["Random bot"]);
  await headline(page, "Your turn");
  const [hand, bar] = await Promise.all(
    ['.own [data-role="hand"]', ".dock"].map((it) => page.locator(it).boundingBox()),
  );
  assert.ok(hand.y >= 0 && hand.y + hand.height <= bar.y, JSON.stringify([hand, bar]));
});

test("a lost connection is said once", async (t) => {
  const venue = await openVenue(t);
  const page = await venue.visitor(PHONE);
  await startGame(page, "Nine Men's Morris", ["On this screen"]);
  await venue.kill();
  await says(page, "The connection is lost");
  await click(page.locator("[data-move]").first());
  await press(page, "How to play");
  assert.equal(await page.locator("#toast").textContent(), "");
});
