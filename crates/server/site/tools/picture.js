// Takes the manual's picture of the studio: `picture.js LINK FILE`, where LINK leads to an empty one.

import { execFileSync } from "node:child_process";

import { chromium } from "playwright-core";

const [link, path] = process.argv.slice(2);
const executablePath = execFileSync("which", [process.env.CHROMIUM ?? "chromium"])
  .toString()
  .trim();
const browser = await chromium.launch({ executablePath });
const page = await browser.newPage({ viewport: { width: 1920, height: 1080 } });
await page.goto(link);
await page.locator('[data-starter="deck-builder"] button').last().click();
await page.getByText(/games in/).waitFor();
await page.locator("progress").waitFor({ state: "detached" });
await page.mouse.move(0, 0);
await page.screenshot({ path });
await browser.close();
