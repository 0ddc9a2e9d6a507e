// A server of one test's own, and browsers that visit it.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { after } from "node:test";

import axe from "axe-core";
import { chromium } from "playwright-core";

const PROGRAM =
  process.env.RULEPLAY ?? resolve(import.meta.dirname, "../../../target/debug/ruleplay");
/** Far beyond what any test needs: it only keeps a hang from lasting for ever. */
const PATIENCE_MS = 120_000;

export const PHONE = { viewport: { width: 390, height: 750 }, hasTouch: true, isMobile: true };

function findChromium() {
  const names = ["chromium", "chromium-browser", "google-chrome"];
  const paths = process.env.PATH.split(delimiter).flatMap((folder) =>
    names.map((name) => join(folder, name)),
  );
  return (
    process.env.CHROMIUM ??
    paths.find(existsSync) ??
    assert.fail("install Chromium, or set CHROMIUM")
  );
}

const browser = await chromium.launch({
  executablePath: findChromium(),
  args: ["--disable-gpu", "--disable-quic"],
});
after(() => browser.close());

/** Whatever a page logs as an error, or asks of another site, fails the test. */
export async function openVenue(test, files = {}) {
  const venue = new Venue();
  Object.entries(files).forEach(([name, text]) => venue.save(name, text));
  test.after(() => venue.close());
  await venue.start();
  return venue;
}

class Venue {
  folder = mkdtempSync(join(tmpdir(), "ruleplay-"));
  address = "http://127.0.0.1:0";
  #server = null;
  #contexts = [];
  #complaints = [];

  save(name, text) {
    writeFileSync(join(this.folder, name), text);
  }

  /** On the same port as before, if it ran before. */
  async start() {
    const words = ["serve", ".", "--json", "--effort=0.01", "--port", new URL(this.address).port];
    this.#server = spawn(PROGRAM, words, {
      cwd: this.folder,
      env: { ...process.env, RULEPLAY_CACHE: `${this.folder}/.cache` },
      stdio: ["ignore", "pipe", "inherit"],
    });
    const signal = AbortSignal.timeout(PATIENCE_MS);
    const [line] = await once(createInterface(this.#server.stdout), "line", { signal });
    this.address = JSON.parse(line).address;
  }

  async kill() {
    if (this.#server.kill("SIGKILL")) await once(this.#server, "exit");
  }

  /** A browser that shares nothing with the others. */
  async visitor(options = {}, url = this.address) {
    const context = await browser.newContext({
      viewport: { width: 1280, height: 800 },
      ...options,
    });
    this.#contexts.push(context);
    context.setDefaultTimeout(PATIENCE_MS);
    context.on("weberror", (error) => this.#complaints.push(error.error().stack));
    context.on("request", (request) => {
      if (!request.url().startsWith(this.address)) this.#complaints.push(request.url());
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
    await this.kill();
    rmSync(this.folder, { recursive: true });
    assert.deepEqual(this.#complaints, []);
  }
}

export function press(page, name) {
  return page.getByRole("button", { name, exact: true }).click();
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
  await choose(offers).click();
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
  await page.evaluate(() => Promise.allSettled(document.getAnimations().map((it) => it.finished)));
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => window.axe.run({ preload: false }));
  const found = violations.flatMap(({ id, nodes }) =>
    nodes.slice(0, 3).map((it) => `${id}: ${it.html} ${it.failureSummary}`),
  );
  assert.deepEqual(found, []);
}
