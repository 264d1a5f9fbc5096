/**
 * Which number key ticks which category. The browser remembers them for the whole project, since a
 * key that moved when another category went would have a practised hand tag the wrong one.
 */

const KEYS = 9;

export class CategoryKeys {
  #storageName;

  /** @param {State["store"]} store */
  constructor({ user, sheet }) {
    this.#storageName = `category-keys:${user}:${sheet.project}`;
  }

  /**
   * A new category gets the next key that has not been used, or else the key of one that has gone.
   * @param {number[]} ids the sheet's categories, in the order of their columns
   * @returns {number[]} the category of each key, from 1
   */
  assign(ids) {
    /** @type {number[]} */
    const keyed = JSON.parse(localStorage.getItem(this.#storageName) ?? "[]");
    for (const id of ids.filter((each) => !keyed.includes(each))) {
      const free =
        keyed.length < KEYS ? keyed.length : keyed.findIndex((old) => !ids.includes(old));
      if (free >= 0) keyed[free] = id;
    }
    try {
      localStorage.setItem(this.#storageName, JSON.stringify(keyed));
    } catch {
      // With the browser's storage full, the sheet must still open.
    }
    return keyed;
  }

  /** The next `assign` numbers the categories from 1 again. */
  forget() {
    localStorage.removeItem(this.#storageName);
  }
}
