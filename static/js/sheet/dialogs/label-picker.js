/** Pick the right label for a mislabeled row. */

import { api } from "../../api.js";
import { pick } from "./picker.js";

const PAGE_SIZE = 1000;
const MAX_CLASSES = 20_000;
/** @type {string[]} */
let cachedNames = [];

/** The sheet's class names, fetched once. Offline there are none, and names can still be typed. @param {State} state */
export async function classNames({ store }) {
  /** @type {string[]} */
  const names = [];
  for (let total = cachedNames.length ? 0 : 1; names.length < Math.min(total, MAX_CLASSES); ) {
    const path = `${store.path}classes/?limit=${PAGE_SIZE}&offset=${names.length}`;
    /** @type {{count: number, results: {name: string}[]} | null} */
    const page = await api(path).catch(() => null);
    if (!page) return cachedNames;
    names.push(...page.results.map(({ name }) => name));
    total = page.count;
  }
  if (names.length) cachedNames = names;
  return cachedNames;
}

/** @param {State} state */
export async function chooseLabel(state) {
  const { cursor, editing } = state;
  const row = cursor.current;
  if (!row) return;
  const names = await classNames(state);
  /** @param {string} label @param {string} [note] */
  const choice = (label, note) => ({
    label,
    note,
    choose: () => editing.setVerdict("mislabeled", label),
  });
  const { label, prediction } = row;
  const choices = [
    ...(prediction && prediction !== label ? [choice(prediction, "the prediction")] : []),
    { label: "No class fits", choose: () => editing.setVerdict("no_class_fits") },
    ...names.filter((name) => name !== label && name !== prediction).map((name) => choice(name)),
  ];
  pick(`The right label, in place of ${label}`, choices, (typed) => choice(typed, "a new class"));
}
