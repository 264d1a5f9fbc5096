/** The sheet's columns. Their order, widths and hiding are one's own, kept in this browser. */

import { text } from "../../format.js";
import { CategoryKeys } from "./category-keys.js";
import { turnsOf } from "./input-formats.js";
import { Signal } from "./signal.js";

const PROSE_LENGTH = 20;
const CHARACTER_WIDTH = 7.2;

export class Columns {
  changed = new Signal();
  /** @type {Column[]} */
  shown = [];
  /** @type {Column[]} hidden ones too */
  all = [];
  /** @type {{order: string[], hidden: string[], widths: Record<string, number>}} */
  #layout = { order: [], hidden: [], widths: {} };

  #keys;
  /** The rule categories whose rule leaves some rows for people to answer. */
  #partlyRuled;
  #store;
  #rows;
  #maxLabelWidth;

  /** @param {State["store"]} store @param {Row[]} rows a few, to size the columns by @param {number} maxLabelWidth */
  constructor(store, rows, maxLabelWidth) {
    this.#maxLabelWidth = maxLabelWidth;
    this.#store = store;
    this.#rows = rows;
    this.#keys = new CategoryKeys(store);
    const { inputs, media_column, categories } = store.sheet;
    // Decided once, since these rows know nothing of a rule that is made later.
    this.#partlyRuled = categories
      .filter(({ id, rule }) => rule && rows.some((row) => !row.ruled.includes(id)))
      .map(({ id }) => id);
    this.inputs = inputs.filter((name) => name !== media_column);
    /** @param {string} name */
    const length = (name) => rows.reduce((sum, { inputs }) => sum + proseLength(inputs[name]), 0);
    const [longest] = this.inputs.toSorted((one, other) => length(other) - length(one));
    /** The input that people read to judge a row, if there is one. */
    this.mainInput = longest && length(longest) > PROSE_LENGTH * rows.length ? longest : null;
    Object.assign(this.#layout, JSON.parse(localStorage.getItem(this.#storageName) ?? "{}"));
    this.#arrange();
    store.sheetChanged.on(() => this.#arrange());
  }

  get categories() {
    return this.shown.flatMap((column) => column.category ?? []);
  }

  /** @param {string} id */
  indexOf(id) {
    return this.shown.findIndex((column) => column.id === id);
  }

  /** @param {string} id @param {number} width */
  resize(id, width) {
    this.#change({
      widths: { ...this.#layout.widths, [id]: Math.min(1200, Math.max(56, Math.round(width))) },
    });
  }

  /** @param {string} id @param {boolean} shown */
  show(id, shown) {
    this.#change({
      hidden: this.#layout.hidden.filter((each) => each !== id).concat(shown ? [] : id),
    });
  }

  /** Put a column where another is now. Pinned ones stay. @param {string} id @param {Column | undefined} other */
  move(id, other) {
    const order = this.all.filter((column) => !column.pinned).map((column) => column.id);
    if (!other || other.pinned || !order.includes(id)) return;
    // Ordering the categories is how someone chooses their keys.
    if (id.startsWith("category.") && other.category) this.#keys.forget();
    this.#change({
      order: order.filter((each) => each !== id).toSpliced(order.indexOf(other.id), 0, id),
    });
  }

  reset() {
    this.#keys.forget();
    this.#change({ order: [], hidden: [], widths: {} });
  }

  get #storageName() {
    return `${this.#store.storage}:columns`;
  }

  /** @param {object} changes */
  #change(changes) {
    Object.assign(this.#layout, changes);
    localStorage.setItem(this.#storageName, JSON.stringify(this.#layout));
    this.#arrange();
  }

  #arrange() {
    const { order, hidden, widths } = this.#layout;
    const defaults = this.#defaults();
    const movable = order.flatMap(
      (id) => defaults.find((each) => each.id === id && !each.pinned) ?? [],
    );
    for (const column of defaults.filter((each) => !each.pinned && !order.includes(each.id))) {
      // A new category goes after the others, so that their number keys stay.
      const last = column.category ? movable.findLastIndex((each) => each.category) : -1;
      movable.splice(last < 0 ? movable.length : last + 1, 0, column);
    }
    this.all = [...defaults.filter((each) => each.pinned), ...movable];
    for (const column of this.all.filter(({ id }) => id in widths)) {
      Object.assign(column, { width: widths[column.id], stretches: false });
    }
    this.shown = this.all.filter(({ id, kind }) => kind === "number" || !hidden.includes(id));
    this.#giveKeys();
    this.changed.send();
  }

  /** A category that a rule fills in needs no key. */
  #giveKeys() {
    const ids = this.all
      .flatMap((column) => column.category ?? [])
      .filter(({ id, rule }) => !rule || this.#partlyRuled.includes(id))
      .map(({ id }) => id);
    const keyed = this.#keys.assign(ids);
    for (const column of this.all) {
      const id = column.category?.id;
      const key = id && ids.includes(id) ? keyed.indexOf(id) + 1 : 0;
      if (key) column.key = `${key}`;
    }
  }

  /** @returns {Column[]} */
  #defaults() {
    const { media_kind, media_column, categories, stage_outputs } = this.#store.sheet;
    const pinned = !this.mainInput;
    const title = media_kind === "audio" ? "Audio" : "Image";
    /** @type {Column[]} */
    const media = media_kind
      ? [{ id: `inputs.${media_column}`, kind: "media", title, width: 64, pinned: true }]
      : [];
    const main = this.mainInput
      ? [{ ...this.#input(this.mainInput), width: innerWidth < 1400 ? 230 : 290, pinned: true }]
      : [];
    const label = this.#fit((row) => row.label, 84, this.#maxLabelWidth);
    const prediction = this.#fit((row) => row.prediction, 84, this.#maxLabelWidth) + 32;
    const outputs = Object.keys(stage_outputs).filter((name) => name !== this.mainInput);
    const { against } = this.#store;
    /** @type {Column[]} */
    const other = against
      ? [{ id: "other", kind: "other", title: `In ${against.name}`, width: label, pinned }]
      : [];
    return [
      { id: "position", kind: "number", title: "#", width: 72, pinned: true },
      ...media,
      ...main,
      { id: "label", kind: "label", title: "Label", width: label, pinned },
      { id: "prediction", kind: "prediction", title: "Prediction", width: prediction, pinned },
      ...other,
      ...outputs.map((name) => ({ ...this.#input(name), title: `From ${stage_outputs[name]}` })),
      ...categories.map(categoryColumn),
      { id: "verdict", kind: "verdict", title: "Mislabeled", width: 106, key: "M" },
      {
        id: "comments",
        kind: "comments",
        title: "Comments",
        width: 170,
        key: "C",
        stretches: true,
      },
      ...this.inputs
        .filter((name) => name !== this.mainInput && !outputs.includes(name))
        .map((name) => this.#input(name)),
    ];
  }

  /** @param {string} name @returns {Column} */
  #input(name) {
    const width = this.#fit((row) => text(row.inputs[name]).padEnd(name.length), 104, 220);
    return { id: `inputs.${name}`, kind: "input", title: name, width, input: name };
  }

  /** @param {(row: Row) => string} value @param {number} least @param {number} most */
  #fit(value, least, most) {
    const longest = Math.max(0, ...this.#rows.map((row) => value(row).length));
    return Math.round(Math.min(most, Math.max(least, 18 + CHARACTER_WIDTH * longest)));
  }
}

/** @param {Category} category @returns {Column} */
function categoryColumn(category) {
  const title = category.group ? `Fault: ${category.name}` : category.name;
  const words = title.split(" ").map((word) => word.length);
  const line = Math.max(...words, title.length / 2 + 1);
  const width = Math.round(Math.min(150, Math.max(92, 34 + CHARACTER_WIDTH * line)));
  return { id: `category.${category.id}`, kind: "category", title, width, category };
}

/** @param {unknown} value */
function proseLength(value) {
  const turns = turnsOf(value)?.map((turn) => turn.content);
  return (
    turns?.join("").length ??
    (typeof value === "string" && !/^\s*[[{]/.test(value) ? value.length : 0)
  );
}
