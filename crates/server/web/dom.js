// The one maker of elements. A string only ever becomes a text node or an attribute's value.

/** @typedef {Node | string | false | null | undefined} Leaf */
/** @typedef {Leaf | Leaf[]} Child */
/** @typedef {Record<string, string | number | null | undefined>} Style */
/** @typedef {string | number | boolean | null | undefined} Value */
/** @typedef {Record<string, Value | Style | ((event: never) => unknown)>} Attributes */

/**
 * `h("p.note.wide", { title: "…" }, "text")`. An attribute that is a function listens to the
 * event of its name, and one that is an object is a style.
 * @param {string} selector
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function h(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  return dress(document.createElement(tag), classes, attributes, children);
}

/**
 * @param {string} selector
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function svg(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  return dress(element, classes, attributes, children);
}

/**
 * @template {HTMLElement | SVGElement} T
 * @param {T} element
 * @param {string[]} classes
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
function dress(element, classes, attributes, children) {
  element.classList.add(...classes);
  for (const [name, value] of Object.entries(attributes)) {
    if (value === false || value === null || value === undefined) continue;
    if (typeof value === "function") {
      element.addEventListener(name, /** @type {EventListener} */ (value));
    } else if (typeof value === "object") {
      for (const [property, setting] of Object.entries(value)) {
        element.style.setProperty(property, String(setting ?? ""));
      }
    } else {
      element.setAttribute(name, value === true ? "" : String(value));
    }
  }
  fill(element, ...children);
  return element;
}

/**
 * @param {Element} element
 * @param {Child[]} children
 */
export function fill(element, ...children) {
  element.replaceChildren();
  for (const child of children.flat()) if (child) element.append(child);
}

/**
 * Fills an element anew unless `inputs` are as last time, so that typing and focus survive.
 * @param {HTMLElement} element
 * @param {unknown} inputs
 * @param {() => Child} make
 */
export function refill(element, inputs, make) {
  const key = JSON.stringify(inputs);
  if (filledFrom.get(element) === key) return;
  filledFrom.set(element, key);
  const hadFocus = element.contains(document.activeElement);
  fill(element, make());
  if (hadFocus) all(element, "input, button, a")[0]?.focus({ preventScroll: true });
}

/** @type {WeakMap<Element, string>} */
const filledFrom = new WeakMap();

/**
 * @param {ParentNode} root
 * @param {string} selector
 */
export function all(root, selector) {
  return [.../** @type {NodeListOf<HTMLElement>} */ (root.querySelectorAll(selector))];
}

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

export function wantsStillness() {
  return matchMedia("(prefers-reduced-motion: reduce)").matches;
}

/**
 * @param {Element} element
 * @param {() => unknown} action runs a little before the element is scrolled into sight
 */
export function onFirstSight(element, action) {
  const onChange = (/** @type {IntersectionObserverEntry[]} */ entries) => {
    if (!entries.some((entry) => entry.isIntersecting)) return;
    observer.disconnect();
    action();
  };
  const observer = new IntersectionObserver(onChange, { rootMargin: "600px" });
  observer.observe(element);
}
