/**
 * Which number key ticks which category. The assignment is stored for the whole project: if keys
 * shifted when a category was removed, people would tag the wrong one out of habit.
 */

const KEY_COUNT = 9;

/** @param {State["store"]} store */
const storageKey = ({ user, sheet }) => `category-keys:${user}:${sheet.project}`;

/**
 * A new category gets the next unused key, or else the key of a category that no longer exists.
 * @param {State["store"]} store
 * @param {number[]} ids the sheet's categories, in the order of their columns
 * @returns {number[]} the category of each key, starting with key 1
 */
export function assignCategoryKeys(store, ids) {
  /** @type {number[]} */
  const byKey = JSON.parse(localStorage.getItem(storageKey(store)) ?? "[]");
  for (const id of ids.filter((id) => !byKey.includes(id))) {
    const removed = byKey.findIndex((old) => !ids.includes(old));
    const free = byKey.length < KEY_COUNT ? byKey.length : removed;
    if (free >= 0) byKey[free] = id;
  }
  try {
    localStorage.setItem(storageKey(store), JSON.stringify(byKey));
  } catch {
    // The sheet must still open when local storage is full.
  }
  return byKey;
}

/** Number the categories from 1 again at the next assignment. @param {State["store"]} store */
export const resetCategoryKeys = (store) => localStorage.removeItem(storageKey(store));
