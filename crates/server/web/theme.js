// Light or dark.

import { button, icon } from "./controls.js";
import { recall, remember } from "./memory.js";

export function themeButton() {
  const label = { "aria-label": "Switch between light and dark", title: "Light or dark" };
  return button(icon("theme"), switchTheme, label);
}

export function applyTheme() {
  document.documentElement.style.colorScheme = recall("theme") ?? "";
}

/** Switching back to the system's theme follows the system again. */
function switchTheme() {
  const other = matchMedia("(prefers-color-scheme: dark)").matches ? "light" : "dark";
  remember("theme", recall("theme") === other ? null : other);
  applyTheme();
}
