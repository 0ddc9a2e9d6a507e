// A game's picture in the lobby, which is asked for when it comes into sight.

/** @import { Game, Scene } from "../protocol.js" */
import { connection } from "../app.js";
import { fill, h, onFirstSight } from "../dom.js";
import { drawThumbnail } from "../scene/scene.js";
import { Stage } from "../scene/stage.js";

const RETRY_MS = 2000;

/** @type {Map<string, Scene>} By id and version. */
const scenes = new Map();

/** @param {Game} game */
export function lazyPicture(game) {
  const [frame, key] = [h("div.frame"), `${game.id} ${game.version}`];
  const draw = async () => {
    try {
      const setup = { game: game.id };
      const scene = scenes.get(key) ?? (await connection.request("preview", { setup })).scene;
      scenes.set(key, scene);
      fill(frame, drawThumbnail(new Stage(scene, { images: game.images })));
    } catch {
      if (frame.isConnected) setTimeout(draw, RETRY_MS);
    }
  };
  onFirstSight(frame, draw);
  return frame;
}
