// The script of a saved game. The page holds all else: the rules, the worker and the engines.

import { explain } from "../web/controls.js";
import { byId, fill, h } from "../web/dom.js";
import { guardAgainstSlips } from "../web/slips.js";
import { applyTheme } from "../web/theme.js";
import { unpack } from "./packing.js";
import { showGame } from "./playing.js";
import { Workers } from "./workers.js";

async function start() {
  const { game, worker, engines } = JSON.parse(byId("contents").textContent ?? "");
  const module = await WebAssembly.compile(await unpack(engines, Infinity));
  const workers = new Workers(
    URL.createObjectURL(new Blob([worker], { type: "text/javascript" })),
    module,
  );
  await showGame(byId("page"), workers.connect, game, new AbortController().signal);
}

guardAgainstSlips();
applyTheme();
start().catch((error) => fill(byId("page"), h("main.dead-end", {}, explain(error))));
