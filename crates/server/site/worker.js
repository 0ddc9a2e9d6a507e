// A worker that runs the engines. It is sent the compiled module and the files, and then requests.

import { Engines, initSync } from "engines";

/** @typedef {{ module?: WebAssembly.Module, files: [name: string, bytes: ArrayBuffer][] }} Supplies */

/** @type {Engines} */
let engines;

addEventListener("message", (/** @type {MessageEvent<string | Supplies>} */ { data }) => {
  if (typeof data === "string") {
    const onStage = (/** @type {string} */ stage) => postMessage(JSON.stringify({ stage }));
    return postMessage(engines.answer(data, onStage));
  }
  if (data.module) {
    initSync({ module: data.module });
    engines = new Engines();
  }
  data.files.forEach(([name, bytes]) => engines.hold(name, new Uint8Array(bytes)));
});
