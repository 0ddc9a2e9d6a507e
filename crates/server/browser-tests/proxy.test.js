// A game through an HTTPS proxy on loopback, set up as proxies usually are.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { request } from "node:http";
import { createServer } from "node:https";
import { connect } from "node:net";
import { pipeline } from "node:stream";
import { test } from "node:test";

import { invite, openVenue, playToTheEnd, startGame } from "./venue.js";

/** Browsers take any name under `localhost` for this machine. */
const NAME = "table.localhost";

async function startProxy(t, { address, folder }) {
  const words = `req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=${NAME} -keyout ${folder}/key.pem`;
  const cert = execFileSync("openssl", words.split(" "), { stdio: "pipe" });
  const { port, hostname } = new URL(address);
  // It leaves the port out of the host, though the origin has one.
  const passed = ({ headers, socket }) => ({
    ...headers,
    host: NAME,
    "x-forwarded-for": socket.remoteAddress,
  });
  const proxy = createServer({ cert, key: readFileSync(`${folder}/key.pem`) }, (asked, answer) => {
    const options = { hostname, port, path: asked.url, headers: passed(asked) };
    const relay = (it) => it.pipe(answer.writeHead(it.statusCode, it.headers));
    asked.pipe(request(options, relay).on("error", () => answer.destroy()));
  });
  proxy.on("upgrade", (asked, near) => {
    const far = connect(port, hostname);
    const lines = Object.entries(passed(asked)).map(([name, value]) => `${name}: ${value}\r\n`);
    far.write(`GET ${asked.url} HTTP/1.1\r\n${lines.join("")}\r\n`);
    pipeline(near, far, near, () => {});
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  t.after(() => proxy.close());
  return `https://${NAME}:${proxy.address().port}`;
}

test("two friends finish a game through an HTTPS proxy", async (t) => {
  const venue = await openVenue(t, {}, "--allow-host", NAME);
  const [address, trusting] = [await startProxy(t, venue), { ignoreHTTPSErrors: true }];
  const ann = await venue.visitor(trusting, address);
  await startGame(ann, "Tic-tac-toe", ["A friend, by link"]);
  assert.ok((await ann.getByLabel("Invitation link").inputValue()).startsWith(`${address}/t/`));
  const bob = await invite(venue, ann, trusting);
  assert.equal(await playToTheEnd([ann, bob]), "Ann wins");
});
