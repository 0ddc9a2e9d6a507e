// Shows a move that has steps, such as a rule that runs, before its outcome.

/** @import { Table } from "../protocol.js" */
/** @import { TablePage } from "./page.js" */
import { connection } from "../app.js";
import { button } from "../controls.js";
import { wantsStillness } from "../dom.js";

const SLOWEST_STEP_MS = 380;
const WHOLE_MS = 3000;
/** A longer run leaves steps out. "Step through" has them all. */
const MOST_FRAMES = 48;

/**
 * @param {TablePage} page
 * @param {Table} state
 * @param {() => boolean} isHurried
 */
export async function playSteps(page, { moves_played, scene: { steps } }, isHurried) {
  if (wantsStillness() || document.hidden) return;
  const frames = Math.min(steps, MOST_FRAMES);
  let isSkipped = false;
  const skip = button("Skip", () => (isSkipped = true));
  page.parts.actions.after(skip);
  try {
    for (let frame = 0; frame < frames && !isSkipped && !isHurried(); frame += 1) {
      const pause = new Promise((done) =>
        setTimeout(done, Math.min(SLOWEST_STEP_MS, WHOLE_MS / frames)),
      );
      const step = Math.floor((frame * steps) / frames);
      const { scene } = await connection.request("review", { moves_played, step });
      page.showPast(scene, `The rule runs: step ${step + 1} of ${steps}`);
      await pause;
    }
  } catch {
    // The outcome is shown all the same.
  }
  skip.remove();
}
