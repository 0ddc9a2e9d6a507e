// The user's files, in the browser's database. Each change is one transaction, so tabs cannot cross.

/** @import { Version } from "../web/studio/types.js" */
/** @import { Workers } from "./workers.js" */
import { openDB } from "idb";

const VERSIONS_KEPT = 200;

/** @param {Workers} workers are given the sheets and images */
export async function openStore(workers) {
  const database = await openDB("ruleplay-studio", 1, {
    upgrade(fresh) {
      fresh.createObjectStore("files", { keyPath: "name" });
      fresh.createObjectStore("attachments", { keyPath: "name" });
      fresh.createObjectStore("versions", { keyPath: ["name", "time"] });
    },
  });
  for (const { name, bytes } of await database.getAll("attachments")) workers.hold(name, bytes);
  const of = (/** @type {string} */ name) => IDBKeyRange.bound([name, 0], [name, Infinity]);

  return {
    list: () => database.getAll("files"),

    read: async (/** @type {string} */ name) => (await database.get("files", name)) ?? null,

    /**
     * @param {string} name
     * @param {string} text
     * @param {string | null} base
     */
    async write(name, text, base) {
      const { store, done } = database.transaction("files", "readwrite", { durability: "strict" });
      const old = await store.get(name);
      if (old && old.version !== base) return null;
      const version = crypto.getRandomValues(new Uint32Array(2)).join("-");
      await Promise.all([store.put({ name, text, version, time: Date.now() }), done]);
      return version;
    },

    /**
     * @param {string} name
     * @param {Blob} file
     * @param {boolean} replaces
     */
    async attach(name, file, replaces) {
      const bytes = await file.arrayBuffer();
      const { store, done } = database.transaction("attachments", "readwrite");
      const old = await store.get(name);
      if (old && !replaces && indexedDB.cmp(old.bytes, bytes) !== 0) return false;
      await Promise.all([store.put({ name, bytes }), done]);
      workers.hold(name, bytes);
      return true;
    },

    /**
     * @param {string} name
     * @param {string} text
     */
    async keep(name, text) {
      // Or else the browser may clear the database when its disk is full.
      navigator.storage?.persist();
      const { store, done } = database.transaction("versions", "readwrite");
      const kept = await store.getAllKeys(of(name));
      const last = kept.length > 0 ? await store.get(kept[kept.length - 1]) : null;
      if (last?.text === text) return;
      const time = Math.max(Date.now(), (last?.time ?? 0) + 1);
      const dropped = kept.slice(0, 1 - VERSIONS_KEPT).map((key) => store.delete(key));
      await Promise.all([store.put({ name, time, text }), ...dropped, done]);
    },

    /** @returns {Promise<Version[]>} */
    versions: async (/** @type {string} */ name) =>
      (await database.getAll("versions", of(name))).reverse(),

    /** @param {string} name */
    async remove(name) {
      const { text } = (await this.read(name)) ?? {};
      if (text) await this.keep(name, text);
      await database.delete("files", name);
    },
  };
}
