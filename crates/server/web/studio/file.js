// The file that is being edited. Each key stroke is kept in the browser at once, and in the file soon
// after. A change that was made elsewhere is never written over.

/** @import { Home, Saved } from "./types.js" */
import { explain } from "../controls.js";
import { recall, remember } from "../memory.js";
import { coalesced } from "./lane.js";

const SAVE_MS = 400;
const LOOK_MS = 1500;
/** While the user works, a version is kept this often. */
const VERSION_MS = 120_000;
/** And before an edit that loses this many characters. */
const LARGE_CUT = 200;

/** @typedef {{ text: string, base: string, sent: string | null }} Draft */

/** Its events are `status`, `replaced` when its text has changed from outside, and `look`. */
export class OpenFile extends EventTarget {
  /** @type {Saved | null} What the file holds, while it and the text here have both changed. */
  conflict = null;
  /** Why it could not be saved or read. */
  trouble = "";
  save = coalesced(() => this.#guarded(() => this.#write()));

  /** @type {Saved} */
  #saved;
  /** @type {string | null} A write that may have arrived, though its answer has not. */
  #sent = null;
  #lastKept = 0;
  #timer = 0;

  /**
   * @param {Home} home
   * @param {string} name
   * @param {AbortSignal} signal
   */
  static async open(home, name, signal) {
    const [saved, draft] = [await home.read(name), recall(draftKey(home, name))];
    signal.throwIfAborted();
    if (!saved && !draft) throw new Error(`there is no ${name} ${home.place}`);
    return new OpenFile(home, name, saved ?? { text: "", version: draft.base }, draft, signal);
  }

  /**
   * @param {Home} home
   * @param {string} name
   * @param {Saved} saved
   * @param {Draft | null} draft what was typed here and not yet saved
   * @param {AbortSignal} signal
   */
  constructor(home, name, saved, draft, signal) {
    super();
    this.home = home;
    this.name = name;
    this.text = draft?.text ?? saved.text;
    this.#saved = draft && draft.base !== saved.version ? { text: "", version: draft.base } : saved;
    this.#sent = draft?.sent ?? null;
    if (draft) this.#guarded(() => this.#meet(saved)).then(this.save);
    const look = coalesced(() => this.#look());
    const timer = setInterval(() => document.hidden || look(), LOOK_MS);
    addEventListener("focus", look, { signal });
    signal.addEventListener("abort", () => {
      clearInterval(timer);
      this.save();
    });
  }

  get isSaved() {
    return this.text === this.#saved.text;
  }

  /** @param {string} text */
  edit(text) {
    if (text === this.text) return;
    this.text = text;
    this.#note();
    clearTimeout(this.#timer);
    this.#timer = setTimeout(this.save, SAVE_MS);
  }

  /**
   * Ends a conflict. The other text stays among the earlier versions.
   * @param {"mine" | "theirs"} chosen
   */
  async settle(chosen) {
    const { conflict } = this;
    if (!conflict) return;
    await this.home.keep(this.name, chosen === "mine" ? conflict.text : this.text);
    [this.conflict, this.#saved] = [null, conflict];
    if (chosen === "theirs") this.#replace(conflict.text);
    this.#note();
    await this.save();
  }

  async #write() {
    const { home, name, text } = this;
    if (this.isSaved || this.conflict) return;
    const isDue = Date.now() - this.#lastKept > VERSION_MS;
    if (this.#saved.text && (isDue || this.#saved.text.length - text.length > LARGE_CUT)) {
      await home.keep(name, this.#saved.text);
      this.#lastKept = Date.now();
    }
    // The answer to an earlier write was lost.
    if (this.#sent !== null) await this.#meet(await home.read(name));
    if (this.conflict) return;
    this.#sent = text;
    this.#note();
    const version = await home.write(name, text, this.#saved.version);
    this.#sent = null;
    if (version === null) await this.#meet(await home.read(name));
    else this.#saved = { text, version };
  }

  async #look() {
    if (!this.isSaved && !this.conflict) return this.save();
    const before = this.#saved;
    await this.#guarded(async () => {
      const found = await this.home.read(this.name);
      if (before === this.#saved) await this.#meet(found);
    });
    this.dispatchEvent(new Event("look"));
  }

  /** @param {Saved | null} found what the file holds. One that was deleted comes back with the next edit. */
  async #meet(found) {
    if (!found || found.version === (this.conflict ?? this.#saved).version) return;
    if (found.text === this.text || found.text === this.#sent) {
      [this.#saved, this.conflict] = [found, null];
      return;
    }
    const { text } = this;
    await this.home.keep(this.name, text);
    if (this.isSaved && this.text === text) {
      [this.#saved, this.conflict] = [found, null];
      this.#replace(found.text);
    } else this.conflict = found;
  }

  /** @param {string} text */
  #replace(text) {
    this.text = text;
    this.dispatchEvent(new Event("replaced"));
  }

  /** @param {() => Promise<void>} action */
  async #guarded(action) {
    const wasSaved = this.isSaved;
    try {
      await action();
      this.trouble = "";
    } catch (error) {
      this.trouble = explain(error);
    }
    // Another tab's draft is not ours to clear.
    if (wasSaved && this.isSaved) this.dispatchEvent(new Event("status"));
    else this.#note();
  }

  #note() {
    /** @type {Draft} */
    const draft = { text: this.text, base: this.#saved.version, sent: this.#sent };
    remember(draftKey(this.home, this.name), this.isSaved ? null : draft);
    this.dispatchEvent(new Event("status"));
  }
}

/**
 * @param {Home} home
 * @param {string} name
 */
function draftKey(home, name) {
  return `draft.${home.id}.${name}`;
}
