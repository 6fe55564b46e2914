/** Telling cheaply whether two requests are the same. */

/** Gives each object a serial number when it is first seen. */
class SerialNumbers {
  /** @type {WeakMap<object, number>} */
  #numbers = new WeakMap();
  #count = 0;

  /** @param {object} object */
  of(object) {
    if (!this.#numbers.has(object)) this.#numbers.set(object, ++this.#count);
    return this.#numbers.get(object);
  }
}

/** Empirical: a layer with more weights than this is slow to write out at each change. */
const MANY_WEIGHTS = 1000;
const serialNumbers = new SerialNumbers();

/** @param {string} name @param {any} value */
const isBulky = (name, value) =>
  name === "points" ? Boolean(value) : name === "weights" && value?.length * value?.[0]?.length > MANY_WEIGHTS;

/** A short text that changes when a request does. Points, or a large layer, appear as a number. @param {unknown} value */
export const keyOf = (value) =>
  JSON.stringify(value, (name, each) => (isBulky(name, each) ? serialNumbers.of(each) : each));
