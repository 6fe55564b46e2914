/** Finding and making elements. Strings always become text, never markup. */

/**
 * @template {Element} [T=HTMLElement]
 * @param {string} id
 * @param {new () => T} [_type] What kind of element it is, for the type checker.
 * @returns {T}
 */
export function byId(id, _type) {
  return /** @type {T} */ (/** @type {unknown} */ (document.getElementById(id)));
}

/**
 * A new HTML element.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {object} properties
 * @param {...(Node | string)} children
 */
export function make(tag, properties = {}, ...children) {
  const element = document.createElement(tag);
  Object.assign(element, properties);
  element.append(...children);
  return element;
}

/**
 * A new SVG element.
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {...(Node | string)} children
 */
export function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/** @param {string} label @param {() => unknown} onclick @param {string} className */
export function button(label, onclick, className = "") {
  return make("button", { type: "button", onclick, className }, label);
}

/** @type {WeakMap<Element, string>} */
const builtFor = new WeakMap();

/**
 * Fill an element afresh only when `key` changes, so that focus and drags survive a redraw.
 * @param {Element} element @param {unknown} key @param {() => (Node | string)[]} children
 */
export function rebuild(element, key, children) {
  const text = JSON.stringify(key);
  if (builtFor.get(element) === text) return;
  builtFor.set(element, text);
  element.replaceChildren(...children());
}

export const prefersReducedMotion = () => matchMedia("(prefers-reduced-motion: reduce)").matches;
