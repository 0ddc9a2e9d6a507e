// The dialog for who plays, and with which options.

/** @import { Choices } from "./rules.js" */
/** @import { Sitting, Who } from "./sitting.js" */
import { explain, field, mainButton, openDialog, select } from "../../controls.js";
import { fill, h } from "../../dom.js";
import { isUsual, optionField } from "../../options.js";
import { quoted } from "../../problems.js";

/** @type {[Who, string][]} */
const WHO = [
  ["person", "Someone at this screen"],
  ["bot", "Bot"],
  ["random", "Random bot"],
];

/** @param {Sitting} sitting */
export function openSeats(sitting) {
  const { rules } = sitting;
  const { game } = rules;
  if (!game) return;
  const who = Array.from({ length: game.max_players }, (_, seat) => sitting.whoIs(seat));
  /** @type {Choices} */
  const choices = structuredClone(rules.choices);
  const [seats, refusal] = [h("div.row"), h("p.refusal", { role: "alert" })];
  const drawSeats = () => {
    const chooser = (/** @type {Who} */ it, /** @type {number} */ seat) =>
      field(
        `Seat ${seat + 1}`,
        select(WHO, it, (value) => (who[seat] = /** @type {Who} */ (value))),
      );
    fill(seats, who.slice(0, choices.players ?? game.players).map(chooser));
  };
  const counts = who.map((_, at) => String(at + 1)).slice(game.min_players - 1);
  const players = select(
    counts.map((it) => [it, it]),
    String(game.players),
    (value) => {
      choices.players = Number(value);
      drawSeats();
    },
  );
  const rivals = select(
    game.rivals.map(([name, text]) => [text, name]),
    game.setup.rival ?? "",
    (it) => (choices.rival = it),
  );
  const options = game.settings.map((setting) =>
    optionField(setting, game.options[setting.name], (value) => {
      choices.options = { ...choices.options, [setting.name]: value };
      // Then it follows the rules again. A duel's usual settings are not the studio's.
      if (isUsual(setting, value) && game.rivals.length === 0) delete choices.options[setting.name];
    }),
  );
  const apply = async () => {
    try {
      await rules.choose(choices);
      dialog.close();
      await (rules.game === game ? null : sitting.restart());
      await sitting.seat(who);
    } catch (error) {
      fill(refusal, quoted(explain(error)));
    }
  };
  drawSeats();
  const form = [
    counts.length > 1 && field("Players", players),
    seats,
    game.rivals.length > 0 && field("The other deck", rivals),
    options.length > 0 && h("div.row.bottom", {}, options),
    refusal,
    mainButton("Play", apply),
  ];
  const dialog = openDialog("Seats and options", h("div.stack", {}, form));
}
