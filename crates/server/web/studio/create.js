// New files. None ever takes the place of one that is there.

/** @import { Lane } from "./lane.js" */
/** @import { Home } from "./types.js" */
import { toBase64 } from "./bytes.js";
import { addressOf } from "./frame.js";
import { firstFree, kindOf, stem } from "./names.js";

const MOST_BYTES = 64 << 20;

/**
 * @param {Home} home
 * @param {string} name
 * @param {string} text
 */
export async function createAndOpen(home, name, text, flags = "") {
  location.hash = addressOf(await firstFree(name, (it) => home.write(it, text, null))) + flags;
}

/** @param {File} file */
export function admit({ name, size }) {
  if (size > MOST_BYTES) throw new Error(`${name} is larger than ${MOST_BYTES >> 20} MiB`);
  if (kindOf(name)) return;
  throw new Error(
    `${name} is no game (.bgl), level (.baba), deck (.fw), sheet (.csv, .xlsx, .ods) or image`,
  );
}

/**
 * Sheets and images are kept. Rules among the files are opened, or else rules for the first sheet.
 * @param {Home} home
 * @param {Lane} lane
 * @param {File[]} files
 */
export async function bringIn(home, lane, files) {
  files.forEach(admit);
  const [texts, sheets] = [files.filter((it) => !isAttachment(it)), /** @type {string[]} */ ([])];
  for (const file of files.filter(isAttachment)) {
    const name = await firstFree(file.name, (it) => home.attach(it, file, false));
    if (kindOf(name) === "sheet") sheets.push(name);
    if (name !== file.name && texts.length > 0) {
      throw new Error(`another ${file.name} is here already; this one was kept as ${name}`);
    }
  }
  for (const file of texts) {
    const text = await lane.ask({ type: "decode", name: file.name, base64: await toBase64(file) });
    await createAndOpen(home, file.name, text);
  }
  if (texts.length > 0 || sheets.length === 0) return;
  const name = `${stem(sheets[0])}.bgl`;
  await createAndOpen(home, name, await lane.ask({ type: "blank", name, sheet: sheets[0] }));
}

/** @param {File} file */
export function isAttachment({ name }) {
  return kindOf(name) === "sheet" || kindOf(name) === "image";
}
