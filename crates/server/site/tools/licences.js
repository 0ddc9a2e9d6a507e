// The notices that must go with the packages in a bundle.

import { readFileSync } from "node:fs";
import { join } from "node:path";

/**
 * @param {string} root
 * @param {import("esbuild").Metafile} metafile
 */
export function licences(root, metafile) {
  const paths = Object.keys(metafile.inputs);
  const names = paths.flatMap((it) => /node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(it)?.[1] ?? []);
  const notice = (/** @type {string} */ name) =>
    readFileSync(join(root, "node_modules", name, "LICENSE"), "utf8").trim();
  const groups = new Map();
  for (const name of [...new Set(names)].sort()) {
    groups.set(notice(name), [...(groups.get(notice(name)) ?? []), name]);
  }
  return [...groups].map(([text, members]) => `== ${members.join(", ")}\n\n${text}\n`).join("\n");
}
