// Buttons, fields, dialogs and messages, as every part of the page uses them.

/** @import { Attributes, Child } from "./dom.js" */
import { Refusal } from "./connection.js";
import { byId, h, svg } from "./dom.js";

const TOAST_MS = 6000;

/** Strokes in a square of 24. */
const ICONS = {
  back: "M15 5l-7 7 7 7",
  forward: "M9 5l7 7-7 7",
  close: "M6 6l12 12M18 6L6 18",
  help: "M9.3 9.5a2.8 2.8 0 1 1 4 2.5c-.9.5-1.3 1-1.3 2M12 17v.1M12 2.5a9.5 9.5 0 1 0 .01 0",
  people: "M9 4a3.5 3.5 0 1 0 .01 0M2.5 20c0-7 13-7 13 0M19 8v6M16 11h6",
  theme: "M20 14.5A8.5 8.5 0 1 1 9.5 4 7 7 0 0 0 20 14.5z",
  undo: "M8 4L3 9l5 5M3 9h12a5.5 5.5 0 0 1 0 11h-4",
  restart: "M4 4v5h5M4.5 9A8 8 0 1 1 4 13",
  hint: "M9.5 21h5M9 17c0-3-3-4-3-8a6 6 0 0 1 12 0c0 4-3 5-3 8z",
  history: "M12 7v5l3.5 2M12 2.5a9.5 9.5 0 1 0 .01 0",
  download: "M12 4v11M7 11l5 5 5-5M4 20h16",
  chart: "M5 20v-8M12 20V4M19 20V9",
  leave: "M10 4H5v16h5M15 8l4 4-4 4M9 12h10",
  bin: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13",
  share: "M12 15V4M7 8l5-5 5 5M5 13v7h14v-7",
  pause: "M8 5v14M16 5v14",
  play: "M7 4l13 8-13 8z",
  attach: "M12 5v14M5 12h14",
  tick: "M5 13l5 5 9-11",
};

/** @param {keyof typeof ICONS} name */
export function icon(name) {
  const attributes = { viewBox: "0 0 24 24", "aria-hidden": "true" };
  return svg("svg.icon", attributes, svg("path", { d: ICONS[name] }));
}

/**
 * A button whose action, if it is refused, says why. It ignores presses while the action runs.
 * @param {Child} content
 * @param {() => unknown} action
 * @param {Attributes} attributes
 */
export function button(content, action, attributes = {}) {
  const click = async () => {
    if (element.ariaBusy === "true") return;
    element.ariaBusy = "true";
    await attempt(action);
    element.ariaBusy = null;
  };
  const element = h("button.button", { type: "button", click, ...attributes }, content);
  return element;
}

/**
 * @param {Child} content
 * @param {() => unknown} action
 */
export function mainButton(content, action) {
  return button(content, action, { "data-main": true });
}

/**
 * Its words give way to the icon on a narrow screen.
 * @param {keyof typeof ICONS} name
 * @param {string} label
 * @param {() => unknown} action
 * @param {Attributes} attributes
 */
export function iconButton(name, label, action, attributes = {}) {
  const content = [icon(name), h("span.optional", {}, label)];
  return button(content, action, { title: label, ...attributes });
}

/**
 * @param {string} label
 * @param {Child} control
 */
export function field(label, control) {
  return h("label.field", {}, h("span", {}, label), control);
}

/** @param {Attributes} attributes */
export function input(attributes) {
  return /** @type {HTMLInputElement} */ (h("input", attributes));
}

/**
 * @param {[value: string, text: string][]} choices
 * @param {string} chosen
 * @param {(value: string) => void} choose
 * @param {Attributes} attributes
 */
export function select(choices, chosen, choose, attributes = {}) {
  const options = choices.map(([value, text]) =>
    h("option", { value, selected: value === chosen }, text),
  );
  const element = /** @type {HTMLSelectElement} */ (h("select", attributes, options));
  element.addEventListener("change", () => choose(element.value));
  return element;
}

/**
 * @param {string} title
 * @param {Child[]} children
 */
export function openDialog(title, ...children) {
  const close = button(icon("close"), () => dialog.close(), { "aria-label": "Close" });
  const header = h("header", {}, h("h2", {}, title), close);
  const attributes = { "aria-label": title, closedby: "any", close: () => dialog.remove() };
  const dialog = /** @type {HTMLDialogElement} */ (h("dialog", attributes, header, ...children));
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/** @param {() => unknown} action */
export async function attempt(action) {
  try {
    await action();
  } catch (error) {
    // The page already says that the connection is lost.
    if (!isOffline(error)) toast(explain(error));
  }
}

/** @param {unknown} error */
export function isOffline(error) {
  return error instanceof Refusal && error.code === "offline";
}

/** @param {unknown} error */
export function explain(error) {
  const message = error instanceof Error ? error.message : String(error);
  return message.charAt(0).toUpperCase() + message.slice(1) + (/[.?]$/.test(message) ? "" : ".");
}

let toastTimer = 0;

/** @param {string} text */
export function toast(text) {
  const element = byId("toast");
  element.textContent = text;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => element.replaceChildren(), TOAST_MS);
}

/**
 * For a screen reader.
 * @param {string} text
 */
export function announce(text) {
  byId("announcer").replaceChildren(h("p", {}, text));
}
