// The static site's links and saved games.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";

import puppeteer from "puppeteer-core";

import { download, newGame, startFrom, text } from "./bench.js";
import { PATIENCE_MS, findBrowser } from "./server.js";
import { button, headline, openStudio, press, says } from "./venue.js";

const MARKUP = "</script><img src=x onerror=alert(1)>";
const HOSTILE = `// ${MARKUP}\nGAME Odd\nPLAYERS 2\nRULES { CHOOSE { "${MARKUP}" { SAY "${MARKUP}"  WIN } } }\n`;

const linkTo = (site, shared) =>
  `${site}#game=${gzipSync(JSON.stringify(shared)).toString("base64url")}`;

/** It runs in the page, for either browser's driver. A puzzle takes `keys`, and other games any move. */
async function playOut(keys) {
  localStorage.setItem("ruleplay.pace", '"none"');
  for (let turn = 0; !document.querySelector('[data-mood="result"]'); turn += 1) {
    await new Promise((done) => setTimeout(done, 20));
    const offers = document.querySelectorAll("[data-move]");
    if (offers.length === 0) continue;
    if (!keys) offers[turn % offers.length].click();
    else if (keys.length > 0)
      dispatchEvent(new KeyboardEvent("keydown", { key: `Arrow${keys.shift()}` }));
  }
  return document.querySelector(".headline").textContent;
}

test(
  "a saved file plays to the end with no network, in Chromium and Firefox",
  { timeout: 5 * PATIENCE_MS },
  async (t) => {
    const venue = await openStudio(t, "site");
    const executablePath = findBrowser("FIREFOX", ["firefox-esr", "firefox"]);
    // Nothing listens at this proxy, so Firefox reaches no site.
    const extraPrefsFirefox = {
      "network.proxy.type": 1,
      "network.proxy.socks": "127.0.0.1",
      "network.proxy.socks_port": 0,
      "network.proxy.allow_hijacking_localhost": true,
    };
    const firefox = await puppeteer.launch({
      browser: "firefox",
      executablePath,
      extraPrefsFirefox,
      timeout: PATIENCE_MS,
    });
    t.after(() => firefox.close());
    const walk = "Down Right Right Right Up Up Right Right Down Right".split(" ");
    const games = [["tic-tac-toe"], ["love-letter"], ["baba-first-steps", walk], ["ladder"]];
    for (const [game, keys] of games) {
      const studio = await venue.visitor({}, venue.link);
      await startFrom(studio, game);
      await press(studio, "Share");
      const path = join(venue.folder, `${game}.html`);
      await (await download(studio, "Save as one HTML file")).saveAs(path);
      await studio.close();
      const url = pathToFileURL(path).href;
      const pages = [await venue.visitor({ offline: true }, url), await firefox.newPage()];
      await pages[1].goto(url);
      for (const page of pages) {
        assert.match(await page.evaluate(playOut, keys), keys ? /Solved in 10/ : /win|draw/i, game);
        await page.close();
      }
    }
  },
);

test("a link holds the rules, whose text stays text", async (t) => {
  const venue = await openStudio(t, "site");
  const maker = await venue.visitor({}, venue.link);
  await newGame(maker, HOSTILE);
  await press(maker, "Share");
  const link = await maker.getByLabel("Link").inputValue();
  const path = join(venue.folder, "odd.html");
  await (await download(maker, "Save as one HTML file")).saveAs(path);
  for (const url of [pathToFileURL(path).href, link]) {
    const friend = await venue.visitor({}, url);
    await press(friend, MARKUP);
    await headline(friend, "wins");
    assert.equal(await friend.locator('img[src="x"]').count(), 0);
    if (url !== link) continue;
    await press(friend, "Edit a copy");
    assert.equal(await text(friend), HOSTILE);
  }
});

test("a link that is cut short, too large or endless does no harm", async (t) => {
  const venue = await openStudio(t, "site");
  const endless =
    'GAME Endless\nPLAYERS 2\nRULES { IF me.number == 2 { WHILE true { CHOOSE { "A" {}  "B" {} } } }  END TURN }\n';
  const link = linkTo(venue.link, { name: "a.bgl", text: endless });
  for (const url of [
    link.slice(0, -20),
    linkTo(venue.link, { name: "a.bgl", text: " ".repeat(17 << 20) }),
  ]) {
    await says(await venue.visitor({}, url), "This link holds no game");
  }
  const page = await venue.visitor({}, link);
  await press(page, "Pause");
  await button(page, "Play on").waitFor();
  await page.goto(
    linkTo(venue.link, {
      name: "a.bgl",
      text: "GAME Spin\nPLAYERS 1\nRULES { WHILE true { n = 1 } }\n",
    }),
  );
  await page.locator(".game .problems").waitFor();
});
