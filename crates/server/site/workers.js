// Starts workers, which all share one compiled module.

/** @import { Connect } from "../web/studio/lane.js" */

export class Workers {
  /** @type {Map<string, ArrayBuffer>} */
  #files = new Map();
  /** @type {Set<Worker>} */
  #live = new Set();

  /**
   * @param {string} script
   * @param {WebAssembly.Module} module
   */
  constructor(script, module) {
    this.script = script;
    this.module = module;
  }

  /**
   * @param {string} name
   * @param {ArrayBuffer} bytes
   */
  hold(name, bytes) {
    this.#files.set(name, bytes);
    this.#live.forEach((worker) => worker.postMessage({ files: [[name, bytes]] }));
  }

  /** @type {Connect} */
  connect = (onReply, onLost) => {
    const worker = new Worker(this.script);
    this.#live.add(worker);
    worker.postMessage({ module: this.module, files: [...this.#files] });
    worker.addEventListener("message", (event) => onReply(event.data));
    worker.addEventListener("error", (event) => {
      event.preventDefault();
      onLost(`the engines stopped, for lack of memory or at a bug in Ruleplay (${event.message})`);
    });
    const close = () => {
      worker.terminate();
      this.#live.delete(worker);
    };
    return { send: (request) => worker.postMessage(request), close };
  };
}
