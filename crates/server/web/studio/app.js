// Shows the page that the address names: the start page, or a file's bench.

/** @import { Home } from "./types.js" */
import { explain } from "../controls.js";
import { all, byId, fill, h } from "../dom.js";
import { quoted } from "../problems.js";
import { guardAgainstSlips } from "../slips.js";
import { applyTheme } from "../theme.js";
import { Bench } from "./bench.js";
import { OpenFile } from "./file.js";
import { showStart } from "./start.js";

/** @typedef {(root: HTMLElement, value: string, signal: AbortSignal) => Promise<unknown>} Page */

/**
 * @param {Home} home
 * @param {Record<string, Page>} ownPages by the name that follows `#`
 */
export function startStudio(home, ownPages = {}) {
  /** @type {Record<string, Page>} */
  const pages = {
    ...ownPages,
    file: async (root, name, signal) =>
      new Bench(root, home, await OpenFile.open(home, name, signal), signal),
  };
  let current = new AbortController();
  const route = async () => {
    current.abort();
    const { signal } = (current = new AbortController());
    all(document, "dialog").forEach((dialog) => /** @type {HTMLDialogElement} */ (dialog).close());
    const [root, asked] = [byId("page"), new URLSearchParams(location.hash.slice(1))];
    const page = Object.keys(pages).find((it) => asked.has(it));
    fill(root);
    try {
      await (page
        ? pages[page](root, asked.get(page) ?? "", signal)
        : showStart(root, home, signal));
    } catch (error) {
      const back = h("a.button", { href: "#" }, "To the start page");
      if (!signal.aborted)
        fill(root, h("main.dead-end", {}, h("p", {}, quoted(explain(error))), back));
    }
  };
  addEventListener("hashchange", route);
  guardAgainstSlips();
  applyTheme();
  route();
}
