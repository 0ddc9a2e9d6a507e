// Writes the static site: `bundle.js ENGINES SITE`, where ENGINES is the folder that wasm-bindgen wrote.

import { createHash } from "node:crypto";
import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";

import { build } from "esbuild";

import { licences } from "./licences.js";

const root = join(import.meta.dirname, "../..");
const [engines, site] = process.argv.slice(2).map((it) => resolve(it));
const read = (/** @type {string} */ name) => readFileSync(join(root, name), "utf8");

/** @param {import("esbuild").BuildOptions} options */
async function bundle(options) {
  const { outputFiles, metafile } = await build({
    absWorkingDir: root,
    alias: { engines: join(engines, "engines.js") },
    // The bindings' own way of fetching the module is not used.
    define: { "import.meta.url": "location.href" },
    ...options,
    bundle: true,
    minify: true,
    metafile: true,
    write: false,
  });
  return { text: outputFiles[0].text, metafile };
}

/**
 * The server's page, with other styles and scripts, and the policy that a server would send.
 * @param {string} policy
 * @param {string} head
 * @param {string} end of the body
 */
function page(policy, head, end) {
  const common =
    "default-src 'none'; style-src 'unsafe-inline'; img-src 'self' data:; base-uri 'none'; form-action 'none'";
  return read("web/studio/index.html")
    .replace(
      /<link rel="icon".*<\/script>/s,
      () =>
        `<meta http-equiv="Content-Security-Policy" content="${common}; ${policy}" />\n${head}<style>${styles.text}</style>`,
    )
    .replace('<div id="page">', '$&<main class="dead-end">Loading…</main>')
    .replace("</body>", () => `${end}</body>`);
}

const sheets = [...read("web/studio/index.html").matchAll(/href="(\/web\/styles\/.*?)"/g)];
const contents = sheets.map(([, path]) => `@import ".${path}";`).join("");
const styles = await bundle({ stdin: { contents, loader: "css", resolveDir: root } });
const [main, player, worker] = await Promise.all(
  ["main", "player", "worker"].map((it) => bundle({ entryPoints: [`site/${it}.js`] })),
);
const hash = createHash("sha256").update(player.text).digest("base64");

const files = {
  "index.html": page(
    "script-src 'self' 'wasm-unsafe-eval'; connect-src 'self'",
    '<link rel="icon" href="icon.svg" />',
    '<script src="studio.js"></script>',
  ),
  "player.html": page(
    `script-src 'sha256-${hash}' 'wasm-unsafe-eval'; worker-src blob:`,
    "",
    `<script id="contents" type="application/json">"CONTENTS"</script><script>${player.text}</script>`,
  ),
  "studio.js": main.text,
  "worker.js": worker.text,
  "icon.svg": read("web/icon.svg"),
  "LICENSES.txt": `${licences(root, main.metafile)}\n${read("web/studio/vendor/LICENSES.txt")}`,
};
mkdirSync(site, { recursive: true });
Object.entries(files).forEach(([name, text]) => writeFileSync(join(site, name), text));
copyFileSync(join(engines, "engines_bg.wasm"), join(site, "engines.wasm"));
