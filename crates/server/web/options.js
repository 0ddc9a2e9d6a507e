// A game's options, as a form asks for them and as a table shows them.

/** @import { Options, Setting, Table } from "./protocol.js" */
import { field, input, select } from "./controls.js";
import { spaced } from "./words.js";

/** @param {Setting} setting */
function caption(setting) {
  return setting.caption ?? spaced(setting.name);
}

/**
 * A yes may come as `true` or as 1.
 * @param {Setting} setting
 * @param {Options[string]} value
 */
function inWords({ kind }, value) {
  return kind === "yes_or_no" ? (value ? "yes" : "no") : String(value);
}

/**
 * @param {Setting} setting
 * @param {Options[string]} value
 */
export function isUsual(setting, value) {
  return inWords(setting, value) === inWords(setting, setting.usual);
}

/**
 * @param {Setting} setting
 * @param {Options[string]} value
 * @param {(value: Options[string]) => void} onChange
 */
export function optionField(setting, value, onChange) {
  const { kind, least, most, words = [] } = setting;
  if (kind === "word") {
    return field(
      caption(setting),
      select(
        words.map((it) => [it, it]),
        String(value),
        onChange,
      ),
    );
  }
  const element =
    kind === "number"
      ? input({ type: "number", value, min: least, max: most, required: true })
      : input({ type: "checkbox", checked: Boolean(value) });
  element.addEventListener("input", () =>
    onChange(kind === "number" ? element.value : element.checked),
  );
  const bounds =
    typeof least === "number" && typeof most === "number" ? ` (${least} to ${most})` : "";
  return field(caption(setting) + bounds, element);
}

/** @param {Pick<Table, "settings" | "options">} table */
export function changedOptions({ settings, options }) {
  const changed = settings.filter((it) => it.name in options && !isUsual(it, options[it.name]));
  return changed.map((setting) => {
    const { name } = setting;
    return {
      name,
      value: options[name],
      text: `${caption(setting)}: ${inWords(setting, options[name])}`,
    };
  });
}
