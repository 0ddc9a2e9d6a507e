// The studio's whole loop, in each of its homes.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import {
  change,
  download,
  drop,
  figure,
  movesPlayed,
  newGame,
  panel,
  saved,
  seatPeople,
  setText,
  startFrom,
  text,
} from "./bench.js";
import {
  PHONE,
  assertAccessible,
  button,
  click,
  headline,
  openStudio,
  press,
  says,
} from "./venue.js";

const RACE = `GAME Race
PLAYERS 2 { score = 0 }
OPTION goal = 9
RULES {
  CHOOSE {
    "Walk" { me.score += 3 }
    "Leap" { ROLL 0 TO 6 AS die  me.score += die }
  }
  IF me.score >= goal { WIN }
  END TURN
}
`;

async function open(t, home, options) {
  const venue = await openStudio(t, home);
  return [await venue.visitor(options, venue.link), venue];
}

for (const home of ["folder", "site"]) {
  test(`${home}: a bundled game is changed, broken, mended, played, tested and found again`, async (t) => {
    const [page] = await open(t, home);
    await startFrom(page, "pig");
    await figure(page, "Decisions").waitFor();
    await change(page, "= 100", "= 30");
    await figure(page, "Decisions").getByText("down from").waitFor();

    await change(page, "END TURN", "END TRUN");
    await says(page, "This is the last version that worked");
    await assertAccessible(page);
    await click(page.locator(".remarks .button").first());
    await page.locator(".remarks li").waitFor({ state: "detached" });

    await seatPeople(page, [2]);
    await click(page.locator("[data-move]").first());
    await movesPlayed(page, 1);
    await page.getByLabel("Games").fill("5000");
    await press(page, "Run again");
    await says(page, "5,000 games in");

    await change(page, "= 30", "= 31");
    const before = await text(page);
    await page.reload();
    await movesPlayed(page, 1);
    assert.equal(await text(page), before);
    await saved(page);
    await press(page, "Versions");
    await button(page, "Go back to it").waitFor();
    await page
      .getByRole("combobox", { name: "Version" })
      .selectOption({ index: (await page.locator("dialog option").count()) - 1 });
    await press(page, "Go back to it");
    await page.locator("dialog").waitFor({ state: "detached" });
    assert.match(await text(page), /= 100/);
    await click(page.getByRole("link", { name: "Start page" }));
    await page.getByRole("link", { name: "pig.bgl" }).waitFor();
    await assertAccessible(page);
  });

  test(`${home}: a sheet becomes a game, and the report, balance and print are made`, async (t) => {
    const [page] = await open(t, home);
    await button(page, "New game").waitFor();
    await drop(page, "beasts.csv", "Name,Copies,Power\nImp,12,1\n<b>Ogre</b>,12,5\n");
    await page.getByText("<b>Ogre</b>").or(page.getByText("Imp")).first().waitFor();
    await press(page, "Print");
    await press(page, "Make the kit");
    if (home === "site") {
      // The dialog is the browser's. What it would print is made here.
      await page.evaluate(() => void (window.print = () => (window.hasPrinted = true)));
      await press(page, "Print, or save as PDF");
      await page.waitForFunction(() => window.hasPrinted);
      const sheets = page.locator(".paper img");
      const pdf = (await page.pdf({ preferCSSPageSize: true })).toString("latin1");
      const a4 = pdf.match(/\/MediaBox \[0 0 59[45]\.\d+ 84[12]\.\d+\]/g);
      const count = await sheets.count();
      assert.deepEqual([a4?.length, pdf.match(/\/MediaBox/g).length], [count, count]);
    } else {
      const pdf = readFileSync(await (await download(page, "Save the PDF")).path(), "latin1");
      assert.equal(pdf.slice(0, 5), "%PDF-");
    }

    await setText(
      page,
      RACE.replace("RULES", "OPTION lead = 0\nSETUP { me.next.score = lead }\nRULES"),
    );
    await press(page, "Report");
    await panel(page, "Report").getByLabel("Effort").selectOption("1");
    await press(page, "Make the report");
    await click(panel(page, "Report").getByRole("button", { name: "Cancel" }));
    await panel(page, "Report").getByLabel("Effort").selectOption("0.03");
    await press(page, "Make the report");
    await panel(page, "Report")
      .getByText(/Seat 1 wins/)
      .waitFor();
    assert.match(
      readFileSync(await (await download(page, "Save the report")).path(), "utf8"),
      /<svg/,
    );

    await press(page, "Balance");
    await panel(page, "Balance").getByLabel("Effort").selectOption("0.03");
    await press(page, "Find better numbers");
    await says(page, "none was tried");
    await page.getByLabel("Numbers to change").fill("lead");
    await press(page, "Find better numbers");
    await press(page, "Accept");
    await button(page, "Accept").waitFor({ state: "detached" });
    assert.doesNotMatch(await text(page), /lead = 0/);
  });

  test(`${home}: a change made elsewhere is taken up, and never written over`, async (t) => {
    const [page, venue] = await open(t, home);
    await newGame(page, RACE);
    const other = await page.context().newPage();
    await other.goto(page.url());
    await change(other, "goal = 9", "goal = 10");
    await saved(other);
    await says(page, "goal = 10");

    // This page does not look at its file while it is hidden.
    await page.evaluate(() => Object.defineProperty(document, "hidden", { value: true }));
    await change(other, "goal = 10", "goal = 11");
    await saved(other);
    await change(page, "goal = 10", "goal = 12");
    await says(page, "changed elsewhere");
    if (home === "folder")
      assert.match(readFileSync(join(venue.folder, "my-game.bgl"), "utf8"), /goal = 11/);
    await page.reload();
    await press(page, "Take the other");
    await says(page, "goal = 11");
    await press(page, "Versions");
    await page.locator("dialog .diff", { hasText: "goal = 12" }).waitFor();
  });
}

test("the game follows each edit, and a finding leads to its line and its game", async (t) => {
  const [page] = await open(t, "folder");
  await newGame(page, RACE);
  await button(page, "Walk").waitFor();
  await seatPeople(page, [2]);
  for (const move of ["Walk", "Walk", "Leap"]) await press(page, move);
  await movesPlayed(page, 3);
  await change(page, "Leap", "Jump");
  await says(page, "These rules allow only 2 of the 3 moves");
  await change(page, "Jump", "Leap");
  await movesPlayed(page, 3);

  await page.getByLabel("Referee's view").check();
  await page.locator(".cm-line.waiting", { hasText: "CHOOSE" }).waitFor();
  await press(page, "Save as example");
  await press(page, "Add it to the rules");
  await says(page, "Examples: 1 of 1 pass");

  await setText(page, RACE.replace("+= die", "+= 6 / die"));
  await click(panel(page, "Playtest").getByRole("button", { name: "Line 7" }));
  await page.locator(".cm-activeLine", { hasText: "6 / die" }).waitFor();
  await press(page, "Show a game");
  await page.locator(".game .problems", { hasText: "zero" }).waitFor();
});

test("the editor completes, explains and tidies", async (t) => {
  const [page] = await open(t, "folder");
  await newGame(page, RACE.replace("  END TURN\n}\n", "END TURN\n"));
  await page.keyboard.type("me.sc");
  await page.getByRole("option", { name: "score" }).click();
  await page.keyboard.type(" += 0 }");
  await page.locator(".cm-line", { hasText: "CHOOSE" }).getByText("CHOOSE").hover();
  await page.locator(".cm-tooltip .help", { hasText: "CHOOSE" }).waitFor();
  await press(page, "Tidy");
  await page.locator(".cm-line", { hasText: /^ {2}END TURN$/ }).waitFor();
  assert.match(await text(page), /me\.score \+= 0/);
});

test("each step of the lesson does what it says", async (t) => {
  const [page] = await open(t, "folder", PHONE);
  await press(page, "Take the five-minute lesson");
  await press(page, "Walk");
  const step = async () => {
    await press(page, "Next");
    await press(page, "Do it for me");
  };
  await figure(page, "Decisions").waitFor();
  await step();
  await figure(page, "Decisions").getByText("down from").waitFor();
  await step();
  await figure(page, "Seat 1 wins").getByText("down from").waitFor();
  await step();
  await click(page.locator(".remarks .button").first());
  await step();
  await press(page, "New game");
  await button(page, "Trip").waitFor();
  assert.equal(
    await page.evaluate(() => document.documentElement.scrollWidth),
    PHONE.viewport.width,
  );
  await press(page, "Next");
  await press(page, "Finish");
});

test("a level is painted and solved, and a deck is ranked and traced", async (t) => {
  const [page] = await open(t, "site");
  await press(page, "New Baba level");
  await setText(page, "# Shortest win: 9 moves.\nb i y W f i n\nB . . W . . F\n");
  await says(page, "It cannot be won");
  await press(page, "Empty");
  await page.locator('.canvas [data-id="3 1"]').click({ force: true });
  await says(page, "It can be won in 6 moves, and no fewer.");
  await says(page, "A shortcut: the level's comment says 9 moves.");
  assert.equal(await text(page), "# Shortest win: 9 moves.\nb i y W f i n\nB . . . . . F\n");
  await assertAccessible(page);
  await press(page, "Show it");
  await headline(page, "Solved in 6 moves");

  await click(page.getByRole("link", { name: "Start page" }));
  await press(page, "New Format War deck");
  await says(page, /Place \d+ of \d+/);
  await click(page.locator("[data-move]").first());
  await page.locator(".inside:not(:empty)").waitFor();
  await assertAccessible(page);
});

test("friends get a table, and the studio stays shut without its key", async (t) => {
  const [page, venue] = await open(t, "folder");
  await newGame(page, RACE);
  await press(page, "Share");
  const [table] = await Promise.all([
    page.waitForEvent("popup"),
    click(page.getByRole("link", { name: "Set a table up" })),
  ]);
  await button(table, "Start the game").waitFor();
  const guest = await venue.visitor({}, `${venue.address}/studio#file=my-game.bgl`);
  await says(guest, "no key to the studio");
});

test("what is typed while the program is away is saved when it is back", async (t) => {
  const [page, venue] = await open(t, "folder");
  await newGame(page, RACE);
  await venue.kill();
  await change(page, "goal = 9", "goal = 77");
  await says(page, "Kept only in this browser");
  await venue.start();
  await page.goto(venue.link);
  await click(page.getByRole("link", { name: "my-game.bgl" }));
  await says(page, "goal = 77");
  await saved(page);
  assert.match(readFileSync(join(venue.folder, "my-game.bgl"), "utf8"), /goal = 77/);
});
