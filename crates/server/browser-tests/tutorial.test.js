// Follows docs/designers/tutorial.md, with its sheet, its rules and what it says is shown.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { drop, figure, panel, setText, text } from "./bench.js";
import { button, openStudio, press, says } from "./venue.js";

const tutorial = readFileSync(
  new URL("../../../docs/designers/tutorial.md", import.meta.url),
  "utf8",
);
const [sheet, rules, findings, changes] = [...tutorial.matchAll(/```.*\n([^`]*)```/g)].map(
  (it) => it[1],
);

async function shows(region, lines) {
  for (const line of lines.trim().split("\n")) {
    await region.getByText(line).first().waitFor({ timeout: 300_000 });
  }
}

test("the tutorial goes as it says", async (t) => {
  const venue = await openStudio(t, "site");
  const page = await venue.visitor(undefined, venue.link);
  await button(page, "New game").waitFor();
  await drop(page, "market.csv", sheet);
  await says(page, "market.bgl");
  assert.ok((await text(page)).includes(rules.match(/CARDS FROM[^}]*}/)[0]));

  await setText(page, rules);
  await figure(page, "Seat 1")
    .getByText(/^(59|60)\.\d%$/)
    .waitFor();
  await press(page, "Report");
  await press(page, "Make the report");
  await shows(panel(page, "Report"), findings);

  await press(page, "Balance");
  await press(page, "Find better numbers");
  await shows(panel(page, "Balance"), changes);
  await press(page, "Accept");
  await button(page, "Accept").waitFor({ state: "detached" });
  assert.match(await text(page), /headStart = [2-4]/);
});
