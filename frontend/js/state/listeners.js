/** The functions that wait for one kind of news. @template {unknown[]} News */
export class Listeners {
  /** @type {((...news: News) => void)[]} */
  #all = [];

  /** @param {(...news: News) => void} listener */
  add(listener) {
    this.#all.push(listener);
  }

  /** One that throws is reported like any uncaught error, and the later ones still hear. @param {News} news */
  tell(...news) {
    for (const listener of this.#all) {
      try {
        listener(...news);
      } catch (error) {
        reportError(error);
      }
    }
  }
}
