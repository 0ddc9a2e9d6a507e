// The studio on a server's folder.

/** @import { Connect } from "./lane.js" */
/** @import { Home } from "./types.js" */
import { explain, icon } from "../controls.js";
import { byId, fill, h } from "../dom.js";
import { recall, remember } from "../memory.js";
import { quoted } from "../problems.js";
import { startStudio } from "./app.js";
import { toBase64 } from "./bytes.js";
import { Lane } from "./lane.js";

const KEY = "studio.key";

/** @type {Connect} */
function connect(onReply, onLost) {
  const address = `${location.origin.replace(/^http/, "ws")}/studio/socket`;
  const socket = new WebSocket(address, recall(KEY) ?? "none");
  const opened = new Promise((done) => socket.addEventListener("open", done));
  socket.addEventListener("message", (event) => onReply(event.data));
  socket.addEventListener("close", () => onLost("the studio's program cannot be reached"));
  return {
    send: (request) => opened.then(() => socket.send(request)),
    close: () => socket.close(),
  };
}

/** @returns {Promise<Home>} */
async function openFolder() {
  const lane = new Lane(connect);
  const ask = (/** @type {string} */ file, details = {}) => lane.ask({ file, ...details });
  const folder = await ask("folder");
  return {
    id: folder.id,
    place: `in the folder ${folder.name}`,
    workers: 1,
    effort: 1,
    connect,
    list: () => ask("list"),
    read: (name) => ask("read", { name }),
    write: (name, text, base) => ask("write", { name, text, base }),
    attach: async (name, file, replaces) =>
      ask("attach", { name, base64: await toBase64(file), replaces }),
    keep: (name, text) => ask("keep", { name, text }),
    versions: (name) => ask("versions", { name }),
    async sharing({ file }) {
      await file.save();
      const href = `/?${new URLSearchParams({ start: await ask("offer", { name: file.name }) })}`;
      const link = { href, target: "_blank", "data-main": true };
      return [
        h("p", {}, "Friends at a table can play this game, but not read or change your files."),
        h("a.button", link, icon("people"), "Set a table up"),
      ];
    },
  };
}

/** The key does not stay in the address bar. */
function takeKey() {
  const key = /^#key=([0-9a-f]+)$/.exec(location.hash)?.[1];
  if (!key) return false;
  remember(KEY, key);
  history.replaceState(null, "", location.pathname);
  return true;
}

takeKey();
addEventListener("hashchange", () => takeKey() && location.reload());
openFolder().then(startStudio, (error) =>
  fill(byId("page"), h("main.dead-end", {}, h("p", {}, quoted(explain(error))))),
);
