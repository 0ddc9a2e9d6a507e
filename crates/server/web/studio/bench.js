// The page of one file: its text, its game, and what we can tell of it.

/** @import { OpenFile } from "./file.js" */
/** @import { Home, Played } from "./types.js" */
import { button, iconButton, mainButton, openDialog, toast } from "../controls.js";
import { fill, h, refill } from "../dom.js";
import { recall, remember } from "../memory.js";
import { admit, bringIn, isAttachment } from "./create.js";
import { Editor } from "./editor/editor.js";
import { Help } from "./editor/help.js";
import { chooseFiles, onDrop, topBar } from "./frame.js";
import { refereeSwitch, saveExample, timeline } from "./game/inspect.js";
import { GamePane } from "./game/pane.js";
import { Rules } from "./game/rules.js";
import { Sitting } from "./game/sitting.js";
import { Lane, PATIENCE } from "./lane.js";
import { lesson } from "./lesson.js";
import { kindOf } from "./names.js";
import { painter } from "./painter.js";
import { panels } from "./panels/tabs.js";
import { drawDiff, openVersions } from "./versions.js";

/** The game waits for a gap in the typing. */
const GAP_MS = 120;

export class Bench {
  #status = h("p.note.saved", { role: "status" });
  #conflict = h("div.notices", { role: "alert" });
  #timer = 0;

  /**
   * @param {HTMLElement} root
   * @param {Home} home
   * @param {OpenFile} file
   * @param {AbortSignal} signal aborts when the page is left
   */
  constructor(root, home, file, signal) {
    this.home = home;
    this.file = file;
    this.signal = signal;
    this.kind = kindOf(file.name);
    this.rules = new Rules(this.lane(PATIENCE), file);
    this.sitting = new Sitting(this.rules, this.lane(), signal);
    this.editor = new Editor(new Help(this.lane(PATIENCE), file.name), file.text, (text) => {
      file.edit(text);
      clearTimeout(this.#timer);
      this.#timer = setTimeout(this.rules.read, GAP_MS);
    });
    this.#keepSitting();
    this.#layOut(root);
    file.addEventListener("replaced", () => this.editor.replace(file.text));
    file.addEventListener("status", () => this.#tellOfFile());
    // A sheet or an image may have changed.
    file.addEventListener(
      "look",
      () => (this.rules.error || /\b(CARDS|IMAGE)\b/.test(file.text)) && this.#reread(),
    );
    onDrop((files) => this.#take(files), signal);
    this.#tellOfFile();
    this.rules.read();
  }

  /**
   * One that is closed with the page.
   * @param {number} [patience]
   */
  lane(patience) {
    const lane = new Lane(this.home.connect, patience);
    this.signal.addEventListener("abort", () => lane.close());
    return lane;
  }

  /** The game that the present text is. */
  async soundGame() {
    await this.rules.read();
    if (this.rules.error || !this.rules.game) throw this.rules.error;
    return this.rules.game;
  }

  /** @param {Played} game is put beside the editor, to step through */
  show(game) {
    this.sitting.isPaused = true;
    this.sitting.isReferee ||= this.kind === "bgl";
    return this.sitting.replay(game);
  }

  /** @param {HTMLElement} root */
  #layOut(root) {
    const { editor, file, kind, signal } = this;
    document.title = `${file.name} · Ruleplay studio`;
    const share = async () =>
      openDialog(
        "Share",
        h("div.stack", {}, await this.home.sharing(this, await this.soundGame())),
      );
    const tools = [
      kind === "bgl" && button("Tidy", () => editor.format(), { title: "Lay the text out neatly" }),
      kind === "bgl" &&
        iconButton("attach", "Add a file", () => chooseFiles((it) => this.#take(it))),
      iconButton("history", "Versions", () => openVersions(this)),
      iconButton("share", "Share", share),
    ];
    const example = kind === "bgl" && button("Save as example", () => saveExample(this));
    const game = new GamePane(this.sitting, signal, {
      tools: kind === "bgl" && refereeSwitch(this),
      footer: h("div.footer", {}, timeline(this.sitting), example),
    });
    const isLesson = new URLSearchParams(location.hash.slice(1)).has("lesson");
    const desk = h(
      "section.desk",
      { "aria-label": "The rules", "data-kind": kind },
      this.#conflict,
      isLesson && lesson(this),
      kind === "baba" && painter(this),
      editor.element,
      editor.remarks,
      panels(this),
    );
    fill(
      root,
      topBar([h("h1", {}, file.name), this.#status], tools),
      h("main.bench", {}, desk, game.root),
    );
  }

  /** The game in progress survives a reload too. */
  #keepSitting() {
    const { rules, sitting } = this;
    const key = `sitting.${this.home.id}.${this.file.name}`;
    const { choices, ...kept } = recall(key) ?? {};
    rules.choices = choices ?? {};
    Object.assign(sitting, kept);
    sitting.addEventListener("change", () => {
      const { seed, moves, wanted, who, viewer, isReferee, isPaused } = sitting;
      remember(key, {
        choices: rules.choices,
        seed,
        moves,
        wanted,
        who,
        viewer,
        isReferee,
        isPaused,
      });
    });
  }

  async #reread() {
    const [before, failed] = [this.rules.game, String(this.rules.error)];
    await this.rules.read();
    if (this.rules.game !== before || String(this.rules.error) !== failed) this.editor.check();
  }

  #tellOfFile() {
    const { file } = this;
    const { conflict, trouble, isSaved } = file;
    const waiting = conflict ? "Not saved" : "Saving…";
    const text =
      trouble && !isSaved
        ? `Kept only in this browser. ${trouble}`
        : trouble || (isSaved ? "Saved" : waiting);
    refill(this.#status, text, () => text);
    this.#status.classList.toggle("refusal", Boolean(trouble || conflict));
    const compare = () =>
      openDialog(
        "The other text, against yours",
        drawDiff(file.text, conflict?.text ?? ""),
      ).classList.add("wide");
    refill(
      this.#conflict,
      conflict?.version ?? "",
      () =>
        conflict &&
        h(
          "div.notice",
          { "data-broken": true },
          h(
            "p",
            {},
            "This file was changed elsewhere while you typed. The text that you do not choose is kept under Versions.",
          ),
          button("Compare", compare),
          button("Take the other", () => file.settle("theirs")),
          mainButton("Keep mine", () => file.settle("mine")),
        ),
    );
  }

  /** @param {File[]} files */
  async #take(files) {
    if (!files.every(isAttachment)) return bringIn(this.home, this.rules.lane, files);
    files.forEach(admit);
    const folder = this.file.name.replace(/[^/]*$/, "");
    for (const file of files) {
      const attach = (/** @type {boolean} */ replaces) =>
        this.home.attach(folder + file.name, file, replaces);
      const isThere =
        (await attach(false)) || (confirm(`Replace ${file.name}?`) && (await attach(true)));
      if (isThere) toast(`The rules can use "${file.name}".`);
    }
    await this.#reread();
  }
}
