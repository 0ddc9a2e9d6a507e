// A designer's own game, as it is edited.

import assert from "node:assert/strict";
import { test } from "node:test";

import { assertAccessible, headline, openVenue, press, startGame } from "./venue.js";

const RACE = `GAME Race
PLAYERS 2 { score = 0 }
OPTION goal = 20
RULES {
  CHOOSE { "Walk" { me.score += 3 }  "Leap" { ROLL 0 TO 6 AS die  me.score += die } }
  IF me.score >= goal { HIGHEST this.score WINS }
  END TURN
}
`;

test("an edit with an error shows it, and a sound one offers a new table", async (t) => {
  const venue = await openVenue(t, { "race.bgl": RACE });
  const [table, lobby] = [await venue.visitor(), await venue.visitor()];
  await startGame(table, "Race", ["On this screen"]);

  venue.save("race.bgl", RACE.replace(">= goal", ">= gaol"));
  for (const page of [table, lobby]) {
    await page.locator(".problems", { hasText: "race.bgl, line 6" }).waitFor();
    assert.equal(await page.locator(".problems mark").textContent(), "gaol");
  }
  await assertAccessible(table);
  await press(table, "Walk");
  await headline(table, "Player 2's turn");

  venue.save("race.bgl", RACE.replace("Walk", "Stroll"));
  await lobby.locator(".problems").waitFor({ state: "hidden" });
  await table.getByText("race.bgl has changed").waitFor();
  await press(table, "Walk");
  await press(table, "New table with the new rules");
  await press(table, "Stroll");
  await table.locator(".log", { hasText: 'chose "Stroll"' }).waitFor();
});

test("a button runs the playtest report", async (t) => {
  const page = await (await openVenue(t, { "race.bgl": RACE })).visitor();
  await press(page, "Playtest report");
  const link = page.getByRole("link", { name: "Open the report" });
  const [report] = await Promise.all([page.context().waitForEvent("page"), link.click()]);
  await report.getByRole("heading", { name: "Race" }).first().waitFor();
});

test("names and the game's text stay text", async (t) => {
  const markup = "<img src=x onerror=alert(1)>";
  const rules = `// ${markup}\n//\n// ${markup}\nGAME Race PLAYERS 2 CARD Odd "${markup}" { } PUBLIC DECK pile { Odd }
    RULES { CHOOSE { "${markup}" { SAY "${markup}" } } END TURN }`;
  const page = await (await openVenue(t, { "<b>.bgl": rules })).visitor();
  await startGame(page, "Race", ["On this screen"], () =>
    page.getByLabel("Name in seat 2").fill(markup),
  );
  await press(page, markup);
  await headline(page, `${markup}'s turn`);
  await press(page, "How to play");
  for (const part of ["dialog", ".card", ".log", ".others"]) {
    assert.ok((await page.locator(part).textContent()).includes(markup), part);
  }
  assert.equal(await page.locator("img").count(), 1);
});

test("an open dialog follows the file, and a table's report has the table's options", async (t) => {
  const venue = await openVenue(t, { "race.bgl": RACE });
  const page = await venue.visitor();
  await startGame(page, "Race", ["On this screen"], async () => {
    venue.save(
      "race.bgl",
      RACE.replace("goal = 20", `goal "Steps to win" = 7 IN 3 TO 50\nOPTION wet "Rain" = true`),
    );
    const goal = page.getByLabel("Steps to win (3 to 50)");
    assert.equal(await goal.inputValue(), "7");
    await goal.fill("11");
    await page.getByLabel("Rain").uncheck();
  });
  assert.deepEqual(await page.locator(".changed-options span").allTextContents(), [
    "Steps to win: 11",
    "Rain: no",
  ]);

  venue.save("race.bgl", RACE.replace("PLAYERS 2", "PLAYERS 3"));
  await press(page, "Playtest report");
  const link = await page.getByRole("link", { name: "Open the report" }).getAttribute("href");
  assert.match(await (await fetch(venue.address + link)).text(), /goal\W{1,3}11/);
  await press(page, "Close");
  await press(page, "New table with the new rules");
  await headline(page, "Waiting for 1 more player");
});
