// The studio as a static site.

/** @import { Home } from "../web/studio/types.js" */
import { button, explain } from "../web/controls.js";
import { byId, fill, h } from "../web/dom.js";
import { startStudio } from "../web/studio/app.js";
import { createAndOpen } from "../web/studio/create.js";
import { showGame } from "./playing.js";
import { readLink, sharing } from "./sharing.js";
import { openStore } from "./store.js";
import { Workers } from "./workers.js";

const MOST_WORKERS = 8;

async function start() {
  // Not every host gives the file the type that `compileStreaming` asks for.
  const module = await WebAssembly.compile(await (await fetch("engines.wasm")).arrayBuffer());
  const workers = new Workers("worker.js", module);
  /** @type {Home} */
  const home = {
    ...(await openStore(workers)),
    id: "site",
    place: "in this browser",
    workers: Math.min(navigator.hardwareConcurrency, MOST_WORKERS),
    effort: 0.1,
    connect: workers.connect,
    sharing,
  };
  startStudio(home, {
    async game(root, packed, signal) {
      const shared = await readLink(packed);
      const copy = button("Edit a copy", () => createAndOpen(home, shared.name, shared.text));
      if (!signal.aborted) await showGame(root, home.connect, shared, signal, copy);
    },
  });
}

start().catch((error) =>
  fill(
    byId("page"),
    h(
      "main.dead-end",
      {},
      h("p", {}, `The studio cannot start in this browser. ${explain(error)}`),
    ),
  ),
);
