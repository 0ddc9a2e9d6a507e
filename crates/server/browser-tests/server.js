// A server of one test's own, in a folder of its own.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { delimiter, extname, join, resolve } from "node:path";
import { createInterface } from "node:readline";

export const TARGET = resolve(import.meta.dirname, "../../../target");
export const PROGRAM = process.env.RULEPLAY ?? join(TARGET, "debug/ruleplay");
/** Far beyond what any test needs: it only keeps a hang from lasting for ever. */
export const PATIENCE_MS = Number(process.env.PATIENCE_MS ?? 120_000);

/** The first of these programs that is installed, unless the variable names one. */
export function findBrowser(variable, names) {
  const paths = process.env.PATH.split(delimiter).flatMap((folder) =>
    names.map((name) => join(folder, name)),
  );
  return (
    process.env[variable] ??
    paths.find(existsSync) ??
    assert.fail(`install ${names[0]}, or set ${variable}`)
  );
}

export class Server {
  folder = mkdtempSync(join(tmpdir(), "ruleplay-"));
  address = "http://127.0.0.1:0";
  command = "serve";
  #process = null;

  save(name, text) {
    writeFileSync(join(this.folder, name), text);
  }

  /** On the same port as before, if it ran before. */
  async start(...flags) {
    const words = [
      this.command,
      ".",
      "--json",
      "--effort=0.01",
      "--port",
      new URL(this.address).port,
    ];
    this.#process = spawn(PROGRAM, [...words, ...flags], {
      cwd: this.folder,
      env: { ...process.env, RULEPLAY_CACHE: `${this.folder}/.cache` },
      stdio: ["ignore", "pipe", "inherit"],
    });
    const signal = AbortSignal.timeout(PATIENCE_MS);
    const [line] = await once(createInterface(this.#process.stdout), "line", { signal });
    ({ address: this.address, link: this.link } = JSON.parse(line));
  }

  async kill() {
    if (this.#process?.kill("SIGKILL")) await once(this.#process, "exit");
  }

  async close() {
    await this.kill();
    rmSync(this.folder, { recursive: true });
  }
}

/** What `site/build` wrote, below a folder as a host of static pages has it. Gives its address. */
export async function serveSite(test) {
  const folder = join(TARGET, "site");
  assert.ok(existsSync(folder), "run site/build first");
  const types = { ".html": "text/html", ".js": "text/javascript", ".svg": "image/svg+xml" };
  const server = createServer(({ url }, response) => {
    const name = url.replace(/^\/studio\//, "") || "index.html";
    if (!readdirSync(folder).includes(name)) return response.writeHead(404).end();
    response.setHeader("Content-Type", types[extname(name)] ?? "application/octet-stream");
    response.end(readFileSync(join(folder, name)));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  test.after(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}/studio/`;
}
