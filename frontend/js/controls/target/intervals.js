/** Which interval belongs to which variable, while a formula is edited and its variables come and go. */

/** @import {Interval} from "../../api/types.js" */

/** x and x1 are the first variable, y and x2 the second, and a letter on its own is the first. @param {string} name */
const placeOf = (name) => (name === "y" ? 1 : Number(name.slice(1) || 1) - 1);

/** A name for each of so many intervals, as the server gives them. @param {string[]} used @param {number} count */
export function namesOver(used, count) {
  const names = count > 1 && ["x", "y"].includes(String(used)) ? ["x", "y"] : used;
  return Array.from({ length: count }, (_, index) => names[index] ?? `x${index + 1}`);
}

/** The value of each fixed variable, by its name. @param {string[]} used @param {Interval[]} domain */
export const fixesIn = (used, domain) =>
  Object.fromEntries(
    namesOver(used, domain.length).flatMap((name, index) =>
      domain[index][0] === domain[index][1] ? [[name, domain[index][0]]] : [],
    ),
  );

export class Intervals {
  /** The last interval over which each variable was free, by its place. @type {Interval[]} */
  #known = [];
  /** The domain keeps this many variables, because it has some that its formula does not use. */
  #least = 0;

  /** @param {string[]} used The formula's variables. @param {Interval[]} domain */
  remember(used, domain) {
    for (const [index, name] of namesOver(used, domain.length).entries())
      if (domain[index][0] !== domain[index][1]) this.#known[placeOf(name)] = domain[index];
    this.#least = domain.length > used.length ? domain.length : 0;
  }

  forget() {
    [this.#known, this.#least] = [[], 0];
  }

  /** @param {string} name @returns {Interval | undefined} */
  lastOf(name) {
    return this.#known[placeOf(name)];
  }

  /**
   * A fix belongs to a variable's name. It is set aside while that name is absent, or if no variable would be left free.
   * A variable that is new gets the first interval.
   * @param {string[]} used @param {Record<string, number>} fixes
   * @returns {{domain: Interval[], setAside: Record<string, number>}}
   */
  domainFor(used, fixes, count = Math.max(used.length, this.#least)) {
    const names = namesOver(used, count);
    const usual = this.#known.find((each) => each && each[0] < each[1]) ?? [0, 1];
    const fixed = names.every((name) => name in fixes) ? [] : names.filter((name) => name in fixes);
    return {
      domain: names.map((name) => (fixed.includes(name) ? [fixes[name], fixes[name]] : (this.lastOf(name) ?? usual))),
      setAside: Object.fromEntries(Object.entries(fixes).filter(([name]) => !fixed.includes(name))),
    };
  }
}
