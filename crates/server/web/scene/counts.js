// Amounts of several goods, as coloured counts.

/** @import { Fact } from "../protocol.js" */
import { h } from "../dom.js";
import { spaced } from "../words.js";
import { paint } from "./colour.js";

/**
 * One with no colour has at least its initial.
 * @param {Fact[]} parts
 * @param {boolean} areNamed
 */
export function drawCounts(parts, areNamed) {
  return parts.map(({ name, text, colour }) => {
    const word = areNamed ? spaced(name) : colour ? "" : [...name][0];
    return h(
      "span.count",
      { style: paint(colour), title: spaced(name) },
      text,
      word && h("small", {}, ` ${word}`),
    );
  });
}
