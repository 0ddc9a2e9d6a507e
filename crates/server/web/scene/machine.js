// A tape of bytes, the gauge that running code drains, and the table of that code.

/** @import { Stage } from "./stage.js" */
/** @import { Byte, Gauge, Routine } from "../protocol.js" */
import { h } from "../dom.js";
import { paint } from "./colour.js";

/** Of a rule's characters. A longer one is cut around the instruction that runs. */
const MOST_SHOWN = 60;

/** @param {Gauge} gauge */
export function drawGauge({ name, left, full }) {
  const style = { "--share": full > 0 ? left / full : 0 };
  const label = h("span.fact", {}, h("span", {}, name), h("b", {}, String(left)));
  return h("div.gauge", {}, label, h("span.gauge-bar", { style }));
}

/**
 * @param {Stage} stage
 * @param {Byte[]} tape
 */
export function drawTape(stage, tape) {
  const cell = (/** @type {Byte} */ byte) => {
    const carets = byte.carets.map((seat) => `, under the caret of Player ${seat + 1}`);
    const label = byte.label + (byte.live ? ", live" : "") + carets.join("");
    const attributes = { "data-live": byte.live, "data-marked": byte.marked };
    const caret = (/** @type {number} */ seat) =>
      h("span.caret", {
        style: paint(stage.scene.players[seat].colour),
        "data-id": `caret-${seat}`,
      });
    return h(
      "div.cell",
      {},
      stage.thing("byte", { ...byte, label }, attributes, String(byte.value)),
      h("div.carets", {}, byte.carets.map(caret)),
    );
  };
  return h("div.tape", {}, tape.map(cell));
}

/** @param {Routine[]} routines */
export function drawRoutines(routines) {
  const item = (/** @type {Routine} */ { key, code, live, running }) => {
    const attributes = { "data-live": live, "data-running": running !== null };
    return h("li", attributes, h("b", {}, key), h("code", {}, excerpt(code, running)));
  };
  return h("ul.routines", { "aria-label": "Rules" }, routines.map(item));
}

/**
 * @param {string} code
 * @param {number | null} running
 */
function excerpt(code, running) {
  const start = Math.max(0, Math.min((running ?? 0) - MOST_SHOWN / 2, code.length - MOST_SHOWN));
  const end = start + MOST_SHOWN;
  const parts =
    running === null
      ? [code.slice(start, end)]
      : [code.slice(start, running), h("mark", {}, code[running]), code.slice(running + 1, end)];
  return [start > 0 && "…", ...parts, end < code.length && "…"];
}
