// What a designer does at the studio's bench.

import { click, press, says } from "./venue.js";

export async function startFrom(page, game) {
  await click(page.locator(`[data-starter="${game}"] button`).last());
  await page.locator(".game .scene").waitFor();
}

/** The editor draws only the lines in sight, so this asks for all of the text. */
export async function text(page) {
  await page.locator(".editor .cm-content").press("Control+a");
  return page.evaluate(() => {
    const copy = new ClipboardEvent("copy", { clipboardData: new DataTransfer(), bubbles: true });
    document.querySelector(".editor .cm-content").dispatchEvent(copy);
    return copy.clipboardData.getData("text/plain");
  });
}

export async function setText(page, rules) {
  await page.locator(".editor .cm-content").press("Control+a");
  await page.keyboard.insertText(rules);
}

export async function change(page, from, to) {
  const old = await text(page);
  if (!old.includes(from)) throw new Error(`the text has no ${from}`);
  await setText(page, old.replace(from, to));
}

export function saved(page) {
  return page.locator(".saved", { hasText: /^Saved$/ }).waitFor();
}

export function panel(page, name) {
  return page.getByRole("region", { name, exact: true });
}

export function figure(page, label) {
  return panel(page, "Playtest").locator("tr", { hasText: label });
}

export function movesPlayed(page, count) {
  return page.locator(".timeline", { hasText: new RegExp(`^${count} of`) }).waitFor();
}

export async function seatPeople(page, seats) {
  await press(page, "Seats");
  for (const seat of seats) {
    await page.getByLabel(`Seat ${seat}`).selectOption("Someone at this screen");
  }
  await press(page, "Play");
}

export function drop(page, name, content) {
  const send = ([file, bytes]) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([new Uint8Array(bytes)], file));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
  };
  return page.evaluate(send, [name, [...Buffer.from(content)]]);
}

export async function download(page, name) {
  const [file] = await Promise.all([page.waitForEvent("download"), press(page, name)]);
  return file;
}

export async function newGame(page, rules) {
  await press(page, "New game");
  await says(page, "my-game.bgl");
  await setText(page, rules);
  await saved(page);
}
