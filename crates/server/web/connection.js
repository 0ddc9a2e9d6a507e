// The socket to the server. It comes back by itself, and tells its listeners when it has.

/** @import { Lobby, Problem, Table } from "./protocol.js" */
import { SOCKET } from "./protocol.js";

const RETRY_MS = [200, 500, 1000, 2000];
/** A phone that has slept may hold a dead socket that never says so. */
const HEARTBEAT_MS = 15000;

export class Refusal extends Error {
  /** @param {{ code: string, message: string, problems?: Problem[] }} refusal */
  constructor({ code, message, problems }) {
    super(message);
    this.code = code;
    this.problems = problems ?? [];
  }
}

const OFFLINE = { code: "offline", message: "the server cannot be reached just now" };

/**
 * @typedef {object} Waiting
 * @property {(answer: unknown) => void} resolve
 * @property {(refusal: Refusal) => void} reject
 * @property {((stage: string, share: number | null) => void) | undefined} onProgress
 */

/** Its events are `online`, `offline`, `lobby`, `table` and `deleted`. */
export class Connection extends EventTarget {
  isOnline = false;
  /** Why the server last turned this browser away, if it did. */
  trouble = "";
  /** @type {string | null} Where other machines reach the server. */
  address = null;
  /** @type {Lobby | null} */
  lobby = null;
  /** @type {Table | null} */
  table = null;

  /** @type {WebSocket | null} */
  #socket = null;
  /** @type {Map<number, Waiting>} */
  #waiting = new Map();
  #lastId = 0;
  #failures = 0;
  #hasHeard = true;

  constructor() {
    super();
    this.#connect();
    setInterval(() => this.#checkPulse(), HEARTBEAT_MS);
  }

  /**
   * @param {string} type
   * @param {object} details
   * @param {Waiting["onProgress"]} [onProgress]
   * @returns {Promise<any>}
   */
  request(type, details = {}, onProgress) {
    return new Promise((resolve, reject) => {
      if (!this.isOnline) return reject(new Refusal(OFFLINE));
      const id = ++this.#lastId;
      this.#waiting.set(id, { resolve, reject, onProgress });
      this.#socket?.send(JSON.stringify({ type, id, ...details }));
    });
  }

  /** @param {string} id */
  game(id) {
    return this.lobby?.games.find((game) => game.id === id);
  }

  #connect() {
    const socket = new WebSocket(location.origin.replace(/^http/, "ws") + SOCKET);
    socket.onmessage = (event) => this.#receive(JSON.parse(event.data));
    socket.onclose = () => this.#lose();
    this.#socket = socket;
    this.#hasHeard = true;
  }

  #lose() {
    if (!this.#socket) return;
    this.#socket.onmessage = this.#socket.onclose = null;
    this.#socket.close();
    this.#socket = null;
    this.isOnline = false;
    const refusal = new Refusal({ ...OFFLINE, message: this.trouble || OFFLINE.message });
    this.#waiting.forEach((waiting) => waiting.reject(refusal));
    this.#waiting.clear();
    this.dispatchEvent(new Event("offline"));
    setTimeout(() => this.#connect(), RETRY_MS[Math.min(this.#failures++, RETRY_MS.length - 1)]);
  }

  #checkPulse() {
    if (!this.#hasHeard) return this.#lose();
    this.#hasHeard = false;
    this.request("ping").catch(() => {});
  }

  /** @param {any} message */
  #receive(message) {
    this.#hasHeard = true;
    const waiting = this.#waiting.get(message.id);
    switch (message.type) {
      case "welcome":
        [this.isOnline, this.address, this.trouble, this.#failures] = [
          true,
          message.address,
          "",
          0,
        ];
        this.request("lobby").catch(() => {});
        return this.dispatchEvent(new Event("online"));
      case "lobby":
        this.lobby = message;
        return this.dispatchEvent(new Event("lobby"));
      case "table":
        this.table = message;
        return this.dispatchEvent(new Event("table"));
      case "deleted":
        return this.dispatchEvent(new Event("deleted"));
      case "progress":
        return waiting?.onProgress?.(message.stage, message.share);
      case "ok":
        this.#waiting.delete(message.id);
        return waiting?.resolve(message);
      case "refused":
        this.#waiting.delete(message.id);
        if (!waiting) this.trouble = message.message;
        return waiting?.reject(new Refusal(message));
    }
  }
}
