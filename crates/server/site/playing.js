// A page that only plays one game: that of a link, or of a saved file.

/** @import { Child } from "../web/dom.js" */
/** @import { Connect } from "../web/studio/lane.js" */
/** @import { Choices } from "../web/studio/game/rules.js" */
import { fill, h } from "../web/dom.js";
import { topBar } from "../web/studio/frame.js";
import { GamePane } from "../web/studio/game/pane.js";
import { Rules } from "../web/studio/game/rules.js";
import { Sitting } from "../web/studio/game/sitting.js";
import { Lane, PATIENCE } from "../web/studio/lane.js";

/** @typedef {{ name: string, text: string, choices?: Choices, images?: Record<string, string> }} Shared */

/**
 * @param {HTMLElement} root
 * @param {Connect} connect
 * @param {Shared} shared
 * @param {AbortSignal} signal
 * @param {Child} [tools]
 */
export function showGame(root, connect, { name, text, choices, images }, signal, tools) {
  const [lane, bots, title] = [new Lane(connect, PATIENCE), new Lane(connect), h("h1", {}, name)];
  signal.addEventListener("abort", () => [lane, bots].forEach((it) => it.close()));
  const rules = Object.assign(new Rules(lane, { name, text }), {
    choices: choices ?? {},
    images: images ?? {},
  });
  rules.addEventListener(
    "game",
    () => (document.title = title.textContent = rules.game?.title ?? name),
  );
  const pane = new GamePane(new Sitting(rules, bots, signal), signal);
  fill(root, topBar(title, tools), h("main.player", {}, pane.root));
  return rules.read();
}
