// A queue of requests to the engines, over a worker or a socket. To stop a request is to close that.

import { Refusal } from "../connection.js";

/** @typedef {{ send: (request: string) => void, close: () => void }} Channel */
/** @typedef {(onReply: (reply: string) => void, onLost: (why: string) => void) => Channel} Connect */
/** @typedef {{ signal?: AbortSignal, onStage?: (stage: string) => void }} Watch */

/**
 * @typedef {object} Waiting
 * @property {string} request
 * @property {Watch["onStage"]} onStage
 * @property {(answer: unknown) => void} resolve
 * @property {(error: unknown) => void} reject
 */

/** Seconds, for what should be there at once. */
export const PATIENCE = 20;

export class Lane {
  /** @type {Channel | null} */
  #channel = null;
  /** @type {Waiting[]} The first is being answered. */
  #queue = [];
  #timer = 0;

  /**
   * @param {Connect} connect
   * @param {number} [patience] the seconds after which a request is given up
   */
  constructor(connect, patience) {
    this.connect = connect;
    this.patience = patience;
  }

  /**
   * @param {object} request
   * @param {Watch} watch
   * @returns {Promise<any>}
   */
  ask(request, { signal, onStage } = {}) {
    return new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      const waiting = { request: JSON.stringify(request), onStage, resolve, reject };
      signal?.addEventListener("abort", () => {
        if (this.#queue[0] === waiting) return this.#giveUp(signal.reason);
        this.#queue = this.#queue.filter((it) => it !== waiting);
        reject(signal.reason);
      });
      if (this.#queue.push(waiting) === 1) this.#send();
    });
  }

  /** Stops all that was asked. The lane can be used again. */
  close() {
    const stopped = new DOMException("it was stopped", "AbortError");
    this.#queue.splice(1).forEach((it) => it.reject(stopped));
    this.#giveUp(stopped);
  }

  #send() {
    clearTimeout(this.#timer);
    if (this.#queue.length === 0) return;
    if (!this.#channel) {
      const channel = this.connect(
        (reply) => channel === this.#channel && this.#receive(JSON.parse(reply)),
        (message) =>
          channel === this.#channel && this.#giveUp(new Refusal({ code: "lost", message })),
      );
      this.#channel = channel;
    }
    this.#channel.send(this.#queue[0].request);
    if (!this.patience) return;
    const message = `this was stopped after ${this.patience} seconds; the rules may go round in a loop`;
    const slow = new Refusal({ code: "slow", message });
    this.#timer = setTimeout(() => this.#giveUp(slow), this.patience * 1000);
  }

  /** @param {{ stage?: string, answer?: unknown, refusal?: { message: string } }} reply */
  #receive({ stage, answer, refusal }) {
    if (stage !== undefined) return this.#queue[0]?.onStage?.(stage);
    const waiting = this.#queue.shift();
    if (refusal) waiting?.reject(new Refusal({ ...refusal, code: "refused" }));
    else waiting?.resolve(answer);
    this.#send();
  }

  /** @param {unknown} why */
  #giveUp(why) {
    this.#channel?.close();
    this.#channel = null;
    this.#queue.shift()?.reject(why);
    this.#send();
  }
}

/** @param {unknown} error */
export function wasStopped(error) {
  return error instanceof DOMException && error.name === "AbortError";
}

/**
 * A job that is run again, once, if it is asked for while it runs.
 * @param {() => Promise<unknown>} job
 */
export function coalesced(job) {
  /** @type {Promise<void> | null} */
  let running = null;
  let isWanted = false;
  const run = async () => {
    try {
      while (isWanted) {
        isWanted = false;
        await job();
      }
    } finally {
      running = null;
    }
  };
  return () => {
    isWanted = true;
    return (running ??= run());
  };
}
