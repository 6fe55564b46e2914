/** Which interval belongs to which variable, while a formula is edited and its variables come and go. */

/** @import {Interval} from "../../api/types.js" */

/** x and x1 are the first variable, y and x2 the second, and a letter on its own is the first. @param {string} name */
const placeOf = (name) => (name === "y" ? 1 : Number(name.slice(1) || 1) - 1);

/** A name for each of so many intervals, as the server gives them. @param {string[]} used @param {number} count */
export function namesOver(used, count) {
  const names = count > 1 && ["x", "y"].includes(String(used)) ? ["x", "y"] : used;
  return Array.from({ length: count }, (_, index) => names[index] ?? `x${index + 1}`);
}

export class Intervals {
  /** The last interval of each variable, by its place. @type {Interval[]} */
  #known = [];
  /** The domain keeps this many variables, because it has some that its formula does not use. */
  #least = 0;

  /** @param {string[]} used The formula's variables. @param {Interval[]} domain */
  remember(used, domain) {
    for (const [index, name] of namesOver(used, domain.length).entries()) this.#known[placeOf(name)] = domain[index];
    this.#least = domain.length > used.length ? domain.length : 0;
  }

  forget() {
    [this.#known, this.#least] = [[], 0];
  }

  /** A variable that is new gets the first interval that is not fixed. @param {string[]} used @returns {Interval[]} */
  domainFor(used, count = Math.max(used.length, this.#least)) {
    const usual = this.#known.find((each) => each && each[0] < each[1]) ?? [0, 1];
    return namesOver(used, count).map((name) => this.#known[placeOf(name)] ?? usual);
  }
}
