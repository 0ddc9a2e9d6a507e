// The quick playtest, which follows each edit and says what that changed.

/** @import { Problem } from "../../protocol.js" */
/** @import { Bench } from "../bench.js" */
/** @import { Played } from "../types.js" */
import { button, field, input, select } from "../../controls.js";
import { h } from "../../dom.js";
import { counted } from "../../words.js";
import { Job, bar, figures, findingItem } from "./job.js";

/** @typedef {{ line: number | null, message: string, games: number, game: Played }} Trouble */
/** @typedef {{ games: number, gave_up: boolean, interpreted: boolean, problems: Trouble[] }} Tally */

/**
 * @typedef {object} Sum
 * @property {{ label: string, text: string, interval: string, share: number | null,
 *   was: { text: string, rose: boolean } | null }[]} rows
 * @property {boolean} compared
 * @property {Tally} tally
 */

const MOST_GAMES = 1_000_000_000;

/** @param {Bench} bench */
export function playtestPanel(bench) {
  const games = input({ type: "number", min: 1, max: MOST_GAMES, placeholder: "Enough" });
  const seed = input({ value: "1", inputmode: "numeric" });
  const bots = select(
    [
      ["", "Random"],
      ["mcts:30", "Bots that think"],
    ],
    "",
    () => job.run(),
  );
  const helpers = Array.from({ length: bench.home.workers - 1 }, () => bench.lane());
  /** @type {{ bot: string, tally: Tally } | null} */
  let last = null;
  const job = new Job(bench, async ({ setup }, { lane, show, signal }) => {
    if (!games.validity.valid)
      throw new Error(`a playtest has from 1 to ${counted(MOST_GAMES, "game")}`);
    const [began, bot, lanes] = [performance.now(), bots.value, [lane, ...helpers]];
    const asked = { type: "playtest", setup, seed: seed.value, bot: bot || null };
    const runs = games.value ? shareOut(games.valueAsNumber, lanes.length) : [{}];
    const parts = await Promise.all(
      runs.map((run, at) => lanes[at].ask({ ...asked, ...run }, { signal })),
    );
    const seconds = (performance.now() - began) / 1000;
    const before = last?.bot === bot ? last.tally : null;
    /** @type {Sum} */
    const sum = await lane.ask({ type: "sum_up", parts, before }, { signal });
    const examples =
      bench.kind === "bgl" ? await lane.ask({ type: "examples", setup }, { signal }) : [];
    show(drawSum(bench, sum, examples, seconds));
    last = { bot, tally: sum.tally };
  }).follow();
  const form = [
    field("Players", bots),
    field("Games", games),
    field("Seed", seed),
    button("Run again", () => void job.run()),
  ];
  return h("div.stack", {}, job.element, h("div.row.bottom", {}, form));
}

/**
 * Runs of consecutive games, which add up to the figures of one run.
 * @param {number} games
 * @param {number} lanes
 */
function shareOut(games, lanes) {
  const start = (/** @type {number} */ at) => Math.floor((games * at) / lanes);
  const runs = Array.from({ length: lanes }, (_, at) => ({
    first: start(at),
    games: start(at + 1) - start(at),
  }));
  return runs.filter((it) => it.games > 0);
}

/**
 * @param {Bench} bench
 * @param {Sum} sum
 * @param {{ title: string, failure: Problem | null }[]} examples
 * @param {number} seconds
 */
function drawSum(bench, { rows, compared, tally }, examples, seconds) {
  const troubles = tally.problems.map(({ line, message, games, game }) => ({
    level: "alarm",
    line,
    game,
    text: `${message} (${counted(games, "game")})`,
  }));
  const failures = examples.flatMap(({ title, failure }) =>
    failure
      ? {
          level: "alarm",
          line: failure.line,
          text: `The example "${title}" fails: ${failure.message}`,
        }
      : [],
  );
  const changed = rows.some((it) => it.was);
  const cells = rows.map(({ label, text, interval, share, was }) => [
    label,
    h("strong", {}, text),
    bar(share),
    interval,
    ...(changed ? [was && h("mark", {}, `${was.rose ? "up" : "down"} from ${was.text}`)] : []),
  ]);
  const notes = [
    `${counted(tally.games, "game")} in ${seconds.toFixed(1)} s.`,
    tally.gave_up && "It stopped early, since so many games do not end.",
    tally.interpreted && "These rules could not be compiled here, so it was slow.",
    compared && !changed && "Nothing has changed by more than luck would.",
    examples.length > 0 &&
      `Examples: ${examples.length - failures.length} of ${examples.length} pass.`,
  ];
  const items = [...failures, ...troubles].map((it) => findingItem(bench, it));
  return [
    items.length > 0 && h("ul.problems", {}, items),
    figures(["", "Figure", "", "95% interval", ...(changed ? ["Change"] : [])], cells),
    h("p.note", {}, notes.filter(Boolean).join(" ")),
  ];
}
