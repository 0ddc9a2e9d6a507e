// A server, and the Chromium browsers that visit it.

import assert from "node:assert/strict";
import { after } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import axe from "axe-core";
import { chromium } from "playwright-core";

import { PATIENCE_MS, Server, findBrowser, serveSite } from "./server.js";

/** The page takes a second click in one place within this time for a slip. */
const DOUBLE_MS = 360;

export const PHONE = { viewport: { width: 390, height: 750 }, hasTouch: true, isMobile: true };

const browser = await chromium.launch({
  executablePath: findBrowser("CHROMIUM", ["chromium", "chromium-browser", "google-chrome"]),
  args: ["--disable-gpu", "--disable-quic"],
});
after(() => browser.close());

/** Whatever a page logs as an error, or asks of another site, fails the test. */
export async function openVenue(test, files = {}, ...flags) {
  const venue = new Venue();
  Object.entries(files).forEach(([name, text]) => venue.save(name, text));
  test.after(() => venue.close());
  await venue.start(...flags);
  return venue;
}

/** `home` is "folder", for `ruleplay studio`, or "site". Its page is at `link`. */
export async function openStudio(test, home, files = {}) {
  const venue = Object.assign(new Venue(), { command: "studio" });
  Object.entries(files).forEach(([name, text]) => venue.save(name, text));
  test.after(() => venue.close());
  if (home === "site") venue.link = await serveSite(test);
  else await venue.start();
  return venue;
}

class Venue extends Server {
  #contexts = [];
  #complaints = [];

  /** A browser that shares nothing with the others. With `pace`, it pauses between moves as a person's does. */
  async visitor({ pace = "none", ...options } = {}, url = this.address) {
    const context = await browser.newContext({
      viewport: { width: 1280, height: 800 },
      ...options,
    });
    this.#contexts.push(context);
    const setPace = (it) =>
      (location.host || location.protocol === "file:") &&
      !location.pathname.startsWith("/api") &&
      localStorage.setItem("ruleplay.pace", JSON.stringify(it));
    if (pace !== "usual") await context.addInitScript(setPace, pace);
    context.setDefaultTimeout(PATIENCE_MS);
    context.on("weberror", (error) => this.#complaints.push(error.error().stack));
    context.on("request", (request) => {
      const isOwn = [new URL(url).origin, url, "blob:"].some((it) => request.url().startsWith(it));
      if (!isOwn) this.#complaints.push(request.url());
    });
    context.on("console", (message) => {
      const isOutage = message.text().startsWith("WebSocket connection to");
      if (message.type() === "error" && !isOutage) this.#complaints.push(message.text());
    });
    const page = await context.newPage();
    await page.goto(url);
    return page;
  }

  async close() {
    await Promise.all(this.#contexts.map((context) => context.close()));
    await super.close();
    assert.deepEqual(this.#complaints, []);
  }
}

const lastClicks = new WeakMap();

/** As a person means it, and not as the second half of a double click. */
export async function click(locator, how = "click") {
  const page = locator.page();
  await sleep(Math.max(0, (lastClicks.get(page) ?? 0) + DOUBLE_MS - Date.now()));
  await locator[how]();
  lastClicks.set(page, Date.now());
}

export function button(page, name) {
  return page.getByRole("button", { name, exact: true });
}

export function press(page, name) {
  return click(button(page, name));
}

export function goHome(page) {
  return click(page.getByRole("link", { name: "All games" }));
}

export function says(page, text) {
  return page.getByText(text).first().waitFor();
}

export async function invite(venue, host, options, name = "Bob", seat = 2) {
  const link = await host.getByLabel("Invitation link").inputValue();
  const guest = await venue.visitor(options, link);
  await guest.getByLabel("Your name").fill(name);
  await press(guest, `Take seat ${seat}`);
  await host.getByRole("heading", { name }).waitFor();
  return guest;
}

/** `seats` names who takes each seat after the first. `prepare` may change more in the dialog. */
export async function startGame(page, title, seats, prepare = () => {}) {
  await press(page, title);
  await page.getByLabel("Name in seat 1").fill("Ann");
  for (const [index, label] of seats.entries()) {
    await page.getByLabel(`Seat ${index + 2}`, { exact: true }).selectOption({ label });
  }
  await prepare();
  await press(page, "Start the game");
  await page.locator(".scene").waitFor();
}

export function headline(page, text) {
  return page.locator(".headline", { hasText: text }).waitFor();
}

/** Clicks a legal move, if there is one, and waits until the log has it or it waits for others. */
export async function clickAnyMove(page, choose = (offers) => offers.first()) {
  const offers = page.locator("[data-move]");
  if ((await offers.count()) === 0) return false;
  const latest = () => document.querySelector(".log li:last-child")?.dataset.number ?? "";
  const before = await page.evaluate(latest);
  await choose(offers).dispatchEvent("click");
  const logged = page.locator(`.log li[data-number="${Number(before) + 1}"]`);
  await logged
    .or(page.locator(".headline", { hasText: "Waiting for" }))
    .first()
    .waitFor();
  return true;
}

export async function playToTheEnd(pages, choose) {
  const deadline = Date.now() + 3 * PATIENCE_MS;
  while ((await pages[0].locator('[data-mood="result"]').count()) === 0) {
    assert.ok(Date.now() < deadline, "the game does not end");
    for (const page of pages) await clickAnyMove(page, choose);
  }
  return pages[0].locator(".headline").textContent();
}

export async function assertAccessible(page) {
  await page.evaluate(() => {
    // An editor's caret blinks for ever.
    const ending = document
      .getAnimations()
      .filter((it) => it.effect.getTiming().iterations < Infinity);
    return Promise.allSettled(ending.map((it) => it.finished));
  });
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => window.axe.run({ preload: false }));
  const found = violations.flatMap(({ id, nodes }) =>
    nodes.slice(0, 3).map((it) => `${id}: ${it.html} ${it.failureSummary}`),
  );
  assert.deepEqual(found, []);
}
