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

const pointSets = new SerialNumbers();

/** A short text that changes when a request does. A set of points appears as its number. @param {unknown} value */
export const keyOf = (value) =>
  JSON.stringify(value, (name, each) => (name === "points" && each ? pointSets.of(each) : each));
