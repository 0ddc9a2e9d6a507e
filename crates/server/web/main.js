// Shows the page that the address names.

import { connection } from "./app.js";
import { explain } from "./controls.js";
import { all, byId } from "./dom.js";
import { showLobby } from "./lobby/page.js";
import { guardAgainstSlips } from "./slips.js";
import { TablePage } from "./table/page.js";
import { applyTheme } from "./theme.js";

let current = new AbortController();

function route() {
  current.abort();
  current = new AbortController();
  all(document, "dialog").forEach((dialog) => /** @type {HTMLDialogElement} */ (dialog).close());
  const table = /^\/t\/([^/]+)$/.exec(location.pathname)?.[1];
  if (table) new TablePage(byId("page"), table, current.signal);
  else showLobby(byId("page"), current.signal);
  scrollTo(0, 0);
}

connection.addEventListener("online", () => byId("offline").replaceChildren());
connection.addEventListener("offline", () => {
  const text = `${explain(connection.trouble || "the connection is lost")} Trying again…`;
  if (byId("offline").textContent !== text) byId("offline").textContent = text;
});
addEventListener("popstate", route);
guardAgainstSlips();
applyTheme();
route();
