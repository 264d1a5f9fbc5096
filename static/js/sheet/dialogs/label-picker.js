/** Say what a wrong label should have been. */

import { api } from "../../api.js";
import { pick } from "./picker.js";

const PAGE = 1000;
const MOST_CLASSES = 20_000;
/** @type {string[]} */
let classes = [];

/** The sheet's class names, fetched once. Offline there are none, and names can still be typed. @param {State} state */
export async function classNames({ store }) {
  const names = [];
  for (let total = classes.length ? 0 : 1; names.length < Math.min(total, MOST_CLASSES); ) {
    /** @type {{count: number, results: {name: string}[]} | null} */
    const page = await api(`${store.path}classes/?limit=${PAGE}&offset=${names.length}`).catch(
      () => null,
    );
    if (!page) return classes;
    names.push(...page.results.map((each) => each.name));
    total = page.count;
  }
  if (names.length) classes = names;
  return classes;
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
    choose: () => editing.judge("mislabeled", label),
  });
  const predicted =
    row.prediction && row.prediction !== row.label
      ? [choice(row.prediction, "the prediction")]
      : [];
  const choices = [
    ...predicted,
    { label: "No class fits", choose: () => editing.judge("no_class_fits") },
    ...names
      .filter((name) => name !== row.label && name !== row.prediction)
      .map((name) => choice(name)),
  ];
  pick(`The right label, in place of ${row.label}`, choices, (typed) =>
    choice(typed, "a new class"),
  );
}
