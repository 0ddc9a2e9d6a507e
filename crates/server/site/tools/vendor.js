// Builds the studio's copy of CodeMirror, which is committed so that `cargo build` needs no Node.
// With `--check` it only says whether that copy is what the lock file gives.

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { build } from "esbuild";

import { licences } from "./licences.js";

const root = join(import.meta.dirname, "../..");
const folder = join(root, "web/studio/vendor");
const { outputFiles, metafile } = await build({
  absWorkingDir: root,
  entryPoints: [join(folder, "codemirror.d.ts")],
  bundle: true,
  minify: true,
  format: "esm",
  metafile: true,
  write: false,
});
const files = {
  "codemirror.js": `/*! CodeMirror 6. See LICENSES.txt. */\n${outputFiles[0].text}`,
  "LICENSES.txt": licences(root, metafile),
};
for (const [name, text] of Object.entries(files)) {
  if (!process.argv.includes("--check")) writeFileSync(join(folder, name), text);
  else if (readFileSync(join(folder, name), "utf8") !== text) {
    throw new Error(`${name} is out of date: run \`npm run vendor\``);
  }
}
