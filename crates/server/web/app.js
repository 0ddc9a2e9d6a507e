// What every page has: the connection, the way to another page, and the bar at the top.

/** @import { Child } from "./dom.js" */
import { Connection } from "./connection.js";
import { h } from "./dom.js";
import { themeButton } from "./theme.js";

export const connection = new Connection();

/** @param {string} path */
export function go(path) {
  history.pushState(null, "", path);
  dispatchEvent(new PopStateEvent("popstate"));
}

/**
 * A link within the site, which keeps the connection.
 * @param {string} selector
 * @param {string} href
 * @param {Child[]} children
 */
export function link(selector, href, ...children) {
  const click = (/** @type {MouseEvent} */ event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    go(href);
  };
  return h(selector, { href, click }, ...children);
}

/**
 * @param {Child} heading
 * @param {Child} tools
 */
export function topBar(heading, tools) {
  const logo = h("img", { src: "/web/icon.svg", alt: "All games", width: 32, height: 32 });
  return h(
    "header.top",
    {},
    link("a.logo", "/", logo),
    heading,
    h("div.tools", {}, tools, themeButton()),
  );
}
