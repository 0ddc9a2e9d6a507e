// The guided lesson: a small game, and five changes to make to it.

/** @import { Bench } from "./bench.js" */
import { button, mainButton } from "../controls.js";
import { fill, h } from "../dom.js";
import { recall, remember } from "../memory.js";
import { quoted } from "../problems.js";
import { addressOf } from "./frame.js";

export const LESSON = {
  name: "dice-race.bgl",
  text: `// Dice Race: walk or leap, and be the first to the goal.
GAME DiceRace
PLAYERS 2 { score = 0 }
OPTION goal = 20

// One turn. It repeats until somebody wins.
RULES {
  CHOOSE {
    "Walk" { me.score += 3 }
    "Leap" { ROLL 0 TO 6 AS die  me.score += die }
  }
  IF me.score >= goal { WIN }
  END TURN
}
`,
};

/** @type {{ text: string, edit?: [from: string, to: string] }[]} */
const STEPS = [
  {
    text: "This text is a whole game, and it is already running. Play a few turns against the bot: press Walk or Leap.",
  },
  {
    text: "Change `goal = 20` to `goal = 12`. The game follows at once and keeps your moves. The playtest below plays thousands of games, and marks what changed.",
    edit: ["goal = 20", "goal = 12"],
  },
  {
    text: "Seat 1 wins far too often, since it goes first. Give seat 2 a head start: add the line `SETUP { me.next.score = 1 }` under the option. Would 2 be fairer?",
    edit: ["\n\n// One turn", "\nSETUP { me.next.score = 1 }\n\n// One turn"],
  },
  {
    text: "Mistakes do no harm. In the line of Walk, misspell `score` as `scroe`. The error says where it is, and its button mends it.",
    edit: ["me.score += 3", "me.scroe += 3"],
  },
  {
    text: 'Add a move of your own, under Leap: `"Trip" { me.score += 1  me.next.score -= 2 }`. Hold the pointer over any word to see what it means.',
    edit: ["+= die }\n", '+= die }\n    "Trip" { me.score += 1  me.next.score -= 2 }\n'],
  },
  {
    text: "Random players do not know which move is best. Report, below, trains a bot that does, and says what it finds. Share gives the game to friends. To learn more, start from a bundled game.",
  },
];

/** @param {Bench} bench */
export function lesson({ home, file, editor }) {
  const [element, key] = [
    h("div.notice.lesson", { role: "note", "aria-live": "polite" }),
    `lesson.${home.id}.${file.name}`,
  ];
  const finish = () => {
    element.remove();
    history.replaceState(null, "", addressOf(file.name));
  };
  const show = (/** @type {number} */ step) => {
    const { text, edit } = STEPS[step];
    remember(key, step);
    const apply = () => {
      if (!edit || file.text.includes(edit[1])) return;
      if (!file.text.includes(edit[0]))
        throw new Error("you have changed that place, so this step is yours to do");
      editor.replace(file.text.replace(...edit));
    };
    fill(
      element,
      h("p", {}, h("strong", {}, `Step ${step + 1} of ${STEPS.length}. `), quoted(text)),
      step > 0 && button("Back", () => show(step - 1)),
      edit && button("Do it for me", apply),
      step + 1 < STEPS.length
        ? mainButton("Next", () => show(step + 1))
        : mainButton("Finish", finish),
    );
  };
  show(recall(key) ?? 0);
  return element;
}
