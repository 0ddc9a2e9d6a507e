// What a file's name tells.

/** @param {string} name */
export function kindOf(name) {
  const ending = name.slice(name.lastIndexOf(".") + 1).toLowerCase();
  if (["csv", "tsv", "xlsx", "xlsm", "ods"].includes(ending)) return "sheet";
  if (["png", "jpg", "jpeg", "gif", "webp"].includes(ending)) return "image";
  return /** @type {const} */ (["bgl", "baba", "fw", "json"]).find((it) => it === ending);
}

/**
 * Without its folder and its ending.
 * @param {string} name
 */
export function stem(name) {
  return name.replace(/^.*\//, "").replace(/\.[^.]*$/, "");
}

/**
 * The name, then `name-2`, `name-3` and so on, until `take` gives true for one.
 * @param {string} name
 * @param {(name: string) => Promise<unknown>} take
 */
export async function firstFree(name, take) {
  for (let number = 1; ; number += 1) {
    const tried = number === 1 ? name : name.replace(/\.[^.]*$/, `-${number}$&`);
    if (await take(tried)) return tried;
  }
}
