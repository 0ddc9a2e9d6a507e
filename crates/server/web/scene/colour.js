// Keeps writing legible on the colours that a game's author chose.

/** @param {string} colour as `#rrggbb` */
export function brightness(colour) {
  const [red, green, blue] = [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16));
  return (0.299 * red + 0.587 * green + 0.114 * blue) / 255;
}

/**
 * The styles for a thing of this colour, and for what is written on it.
 * @param {string | null | undefined} colour
 */
export function paint(colour) {
  if (!colour) return {};
  return { "--fill": colour, "--on-fill": brightness(colour) > 0.6 ? "#1c2130" : "#fff" };
}
