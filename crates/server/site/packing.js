// Bytes as short text, for a link or a page.

import { fromBase64, toBase64 } from "../web/studio/bytes.js";

/** @param {Blob} blob */
export async function pack(blob) {
  const zipped = blob.stream().pipeThrough(new CompressionStream("gzip"));
  const base64 = await toBase64(await new Response(zipped).blob());
  return base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/**
 * @param {string} text
 * @param {number} most bytes, since a short text can unpack to gigabytes
 */
export function unpack(text, most) {
  let size = 0;
  const limit = new TransformStream({
    transform(chunk, stream) {
      if ((size += chunk.length) > most) throw new RangeError("it is too large");
      stream.enqueue(chunk);
    },
  });
  const zipped = new Blob([fromBase64(text.replaceAll("-", "+").replaceAll("_", "/"))]).stream();
  return new Response(
    zipped.pipeThrough(new DecompressionStream("gzip")).pipeThrough(limit),
  ).arrayBuffer();
}
