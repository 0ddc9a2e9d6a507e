// Runs the playtest report, and shows how far it is.

/** @import { Setup } from "./protocol.js" */
import { connection } from "./app.js";
import { explain, icon, openDialog } from "./controls.js";
import { fill, h } from "./dom.js";
import { quoted } from "./problems.js";

/**
 * @param {string} title
 * @param {Setup} setup
 */
export async function runReport(title, setup) {
  const bar = h("progress", { "aria-label": "Progress" });
  const status = h("p", { role: "status" }, "Bots are playing the game many times over…");
  const body = h("div.stack", {}, status, bar);
  const dialog = openDialog(`Playtest of ${title}`, body);
  const cancel = () => connection.request("cancel").catch(() => {});
  dialog.addEventListener("close", cancel);
  try {
    const { path } = await connection.request("report", { setup }, (stage, share) => {
      const text = `${explain(stage)}..`;
      if (status.textContent !== text) fill(status, text);
      if (share === null) bar.removeAttribute("value");
      else bar.setAttribute("value", String(share));
    });
    const attributes = { href: path, target: "_blank", "data-main": true };
    const open = h("a.button", attributes, icon("chart"), "Open the report");
    const save = h(
      "a.button",
      { href: path, download: "report.html" },
      icon("download"),
      "Save it",
    );
    fill(status, "The report is ready.");
    bar.replaceWith(h("div.row", {}, open, save));
    open.focus();
  } catch (error) {
    fill(status, quoted(explain(error)));
    bar.remove();
  }
  dialog.removeEventListener("close", cancel);
}
