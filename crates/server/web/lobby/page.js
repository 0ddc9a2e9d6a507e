// The lobby: the games on offer, and this browser's tables.

/** @import { Deck, Game, Lobby } from "../protocol.js" */
import { connection, topBar } from "../app.js";
import { announce, attempt, icon, iconButton } from "../controls.js";
import { fill, h, refill } from "../dom.js";
import { recall } from "../memory.js";
import { problemList, quoted } from "../problems.js";
import { runReport } from "../report.js";
import { counted } from "../words.js";
import { lazyPicture } from "./picture.js";
import { openSetup } from "./setup.js";
import { startPuzzle } from "./start.js";
import { myTables } from "./tables.js";

/**
 * @param {HTMLElement} root
 * @param {AbortSignal} signal aborts when the page is left
 */
export function showLobby(root, signal) {
  document.title = "Ruleplay";
  const [own, bundled] = [h("div"), h("div")];
  fill(
    root,
    topBar(h("h1", {}, "Ruleplay"), null),
    h("main.lobby", {}, myTables(signal), own, bundled),
  );
  const draw = () => {
    const { lobby } = connection;
    if (!lobby) return;
    const [games, decks] = [lobby.games.filter((it) => it.own), lobby.decks.filter((it) => it.own)];
    refill(own, [games, decks], () => ownSection(games, decks));
    refill(bundled, "once", () => bundledSections(lobby));
    const errors = [...games, ...decks]
      .flatMap((it) => it.problems)
      .filter((it) => it.severity === "error");
    const asked = games.find((it) => it.id === new URLSearchParams(location.search).get("start"));
    if (asked) history.replaceState(null, "", "/");
    if (asked?.playable) attempt(() => open(asked));
    announce(errors.length > 0 ? `${counted(errors.length, "error")}: ${errors[0].message}` : "");
  };
  connection.addEventListener("lobby", draw, { signal });
  connection.request("leave").catch(() => {});
  draw();
}

/**
 * @param {Game[]} games
 * @param {Deck[]} decks
 */
function ownSection(games, decks) {
  const note = "Save a file, and this page follows.";
  const problems = [...games, ...decks].flatMap((it) => it.problems);
  const deckNote = decks.length > 0 && `Format War has your ${counted(decks.length, "deck")}. `;
  if (games.length + decks.length === 0) return null;
  return h(
    "section",
    {},
    h("h2", {}, "Your games"),
    h("p.note", {}, deckNote, note),
    problemList(problems.filter((problem) => problem.severity === "error")),
    h("ul.tiles", {}, games.map(tile)),
    problemList(problems.filter((problem) => problem.severity !== "error")),
  );
}

/** @param {Lobby} lobby */
function bundledSections({ games }) {
  const bundled = games.filter((game) => !game.own);
  const section = (
    /** @type {string} */ title,
    /** @type {string} */ note,
    /** @type {Game[]} */ members,
  ) =>
    h(
      "section",
      {},
      h("h2", {}, title),
      h("p.note", {}, note),
      h("ul.tiles", {}, members.map(tile)),
    );
  return [
    section(
      "Games",
      "Play against bots, pass one screen around, or send your friends a link.",
      bundled.filter((game) => game.max_players > 1),
    ),
    section(
      "Puzzles",
      "The rules lie on the board as words, and you can push them.",
      bundled.filter((game) => game.max_players === 1),
    ),
  ];
}

/** @param {Game} game */
function open(game) {
  const needsNoSetup =
    game.max_players === 1 && !game.chance && Object.keys(game.options).length === 0;
  return needsNoSetup ? startPuzzle(game) : openSetup(game);
}

/** @param {Game} game */
function tile(game) {
  const { min_players: least, max_players: most, playable } = game;
  const click = () => attempt(() => open(game));
  const tags = [
    most > 1 && (least === most ? counted(most, "player") : `${least}–${most} players`),
    game.chance && "luck",
    game.hidden_information && "secrets",
    game.own && game.id,
  ];
  const isSolved = recall(`solved.${game.version}`);
  const playtest = () => runReport(game.title, { game: game.id });
  return h(
    "li.tile",
    { "data-broken": !playable },
    playable ? lazyPicture(game) : h("div.frame", {}, "Has errors"),
    h(
      "div.tile-text",
      {},
      h("h3", {}, h("button", { type: "button", click, disabled: !playable }, game.title)),
      isSolved && h("span.solved", {}, icon("tick"), "Solved"),
      h("p", {}, quoted(game.summary)),
      tags.some(Boolean) &&
        h(
          "p.tags",
          {},
          tags.map((tag) => tag && h("span", {}, tag)),
        ),
      game.own && playable && iconButton("chart", "Playtest report", playtest),
    ),
  );
}
