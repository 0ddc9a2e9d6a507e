// What the studio's pages have in common.

/** @import { Child } from "../dom.js" */
import { attempt } from "../controls.js";
import { h } from "../dom.js";
import { themeButton } from "../theme.js";

/**
 * @param {Child} heading
 * @param {Child} tools
 */
export function topBar(heading, tools) {
  const src = document.querySelector('link[rel="icon"]')?.getAttribute("href");
  const logo = src && h("img", { src, alt: "Start page", width: 32, height: 32 });
  return h(
    "header.top",
    {},
    logo && h("a.logo", { href: "#" }, logo),
    heading,
    h("div.tools", {}, tools, themeButton()),
  );
}

/** @param {string} name */
export function addressOf(name) {
  return `#${new URLSearchParams({ file: name })}`;
}

/**
 * @param {(files: File[]) => unknown} take
 * @param {AbortSignal} signal
 */
export function onDrop(take, signal) {
  const listen = (/** @type {DragEvent} */ event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    // Or else the editor would take a workbook for text.
    event.stopPropagation();
    event.preventDefault();
    const files = [...event.dataTransfer.files];
    if (event.type === "drop") attempt(() => take(files));
  };
  addEventListener("dragover", listen, { signal, capture: true });
  addEventListener("drop", listen, { signal, capture: true });
}

/**
 * For those who cannot drop a file.
 * @param {(files: File[]) => unknown} take
 */
export function chooseFiles(take) {
  const chooser = /** @type {HTMLInputElement} */ (h("input", { type: "file", multiple: true }));
  chooser.addEventListener("change", () => attempt(() => take([...(chooser.files ?? [])])));
  chooser.click();
}
