/** The sheet's columns. Each user's order, widths and hidden columns are kept in local storage. */

import { toText } from "../../format.js";
import { assignCategoryKeys, resetCategoryKeys } from "./category-keys.js";
import { parseChat } from "./input-formats.js";
import { Signal } from "./signal.js";

const MIN_PROSE_LENGTH = 20;
const CHARACTER_WIDTH = 7.2;

export class Columns {
  changed = new Signal();
  /** @type {Column[]} */
  shown = [];
  /** @type {Column[]} including the hidden ones */
  all = [];
  /** @type {{order: string[], hidden: string[], widths: Record<string, number>}} */
  #layout = { order: [], hidden: [], widths: {} };

  /** The rule categories whose rule leaves some rows for people to answer. */
  #partialRules;
  #store;
  #rows;
  #maxLabelWidth;

  /** @param {State["store"]} store @param {Row[]} rows a sample, to choose widths from @param {number} maxLabelWidth */
  constructor(store, rows, maxLabelWidth) {
    this.#maxLabelWidth = maxLabelWidth;
    this.#store = store;
    this.#rows = rows;
    const { inputs, media_column, categories } = store.sheet;
    // Computed once, since these rows are not updated when a rule is added later.
    this.#partialRules = categories
      .filter(({ id, rule }) => rule && rows.some((row) => !row.ruled.includes(id)))
      .map(({ id }) => id);
    this.inputs = inputs.filter((name) => name !== media_column);
    /** @param {string} name */
    const length = (name) => rows.reduce((sum, { inputs }) => sum + proseLength(inputs[name]), 0);
    const [longest] = this.inputs.toSorted((one, other) => length(other) - length(one));
    /** The input that people read to judge a row, if there is one. */
    this.mainInput = longest && length(longest) > MIN_PROSE_LENGTH * rows.length ? longest : null;
    Object.assign(this.#layout, JSON.parse(localStorage.getItem(this.#storageKey) ?? "{}"));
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
    this.#updateLayout({ widths: { ...this.#layout.widths, [id]: clamp(width, 56, 1200) } });
  }

  /** @param {string} id @param {boolean} shown */
  show(id, shown) {
    const others = this.#layout.hidden.filter((hiddenId) => hiddenId !== id);
    this.#updateLayout({ hidden: shown ? others : [...others, id] });
  }

  /**
   * Move a column to the place of another. Pinned columns do not move.
   * @param {string} id
   * @param {Column | undefined} other
   */
  move(id, other) {
    const order = this.all.filter((column) => !column.pinned).map((column) => column.id);
    if (!other || other.pinned || !order.includes(id)) return;
    // Ordering the categories is how someone chooses their keys.
    if (id.startsWith("category.") && other.category) resetCategoryKeys(this.#store);
    const rest = order.toSpliced(order.indexOf(id), 1);
    this.#updateLayout({ order: rest.toSpliced(order.indexOf(other.id), 0, id) });
  }

  reset() {
    resetCategoryKeys(this.#store);
    this.#updateLayout({ order: [], hidden: [], widths: {} });
  }

  get #storageKey() {
    return `${this.#store.storage}:columns`;
  }

  /** @param {object} changes */
  #updateLayout(changes) {
    Object.assign(this.#layout, changes);
    localStorage.setItem(this.#storageKey, JSON.stringify(this.#layout));
    this.#arrange();
  }

  #arrange() {
    const { order, hidden, widths } = this.#layout;
    const defaults = this.#defaults();
    const unpinned = defaults.filter((column) => !column.pinned);
    const movable = order.flatMap((id) => unpinned.find((column) => column.id === id) ?? []);
    for (const column of unpinned.filter(({ id }) => !order.includes(id))) {
      // A new category goes after the others, so that their number keys stay.
      const last = column.category ? movable.findLastIndex((other) => other.category) : -1;
      movable.splice(last < 0 ? movable.length : last + 1, 0, column);
    }
    this.all = [...defaults.filter((column) => column.pinned), ...movable];
    for (const column of this.all.filter(({ id }) => id in widths)) {
      Object.assign(column, { width: widths[column.id], flex: false });
    }
    this.shown = this.all.filter(({ id, kind }) => kind === "number" || !hidden.includes(id));
    this.#assignKeys();
    this.changed.send();
  }

  /** A category that a rule fills in needs no key. */
  #assignKeys() {
    const ids = this.all
      .flatMap((column) => column.category ?? [])
      .filter(({ id, rule }) => !rule || this.#partialRules.includes(id))
      .map(({ id }) => id);
    const byKey = assignCategoryKeys(this.#store, ids);
    for (const column of this.all) {
      const id = column.category?.id;
      const key = id && ids.includes(id) ? byKey.indexOf(id) + 1 : 0;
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
      ? [
          {
            ...this.#inputColumn(this.mainInput),
            width: innerWidth < 1400 ? 230 : 290,
            pinned: true,
          },
        ]
      : [];
    const label = this.#fitWidth((row) => row.label, 84, this.#maxLabelWidth);
    const prediction = this.#fitWidth((row) => row.prediction, 84, this.#maxLabelWidth) + 32;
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
      ...outputs.map((name) => ({
        ...this.#inputColumn(name),
        title: `From ${stage_outputs[name]}`,
      })),
      ...categories.map(categoryColumn),
      { id: "verdict", kind: "verdict", title: "Mislabeled", width: 106, key: "M" },
      { id: "comments", kind: "comments", title: "Comments", width: 170, key: "C", flex: true },
      ...this.inputs
        .filter((name) => name !== this.mainInput && !outputs.includes(name))
        .map((name) => this.#inputColumn(name)),
    ];
  }

  /** @param {string} name @returns {Column} */
  #inputColumn(name) {
    const width = this.#fitWidth((row) => toText(row.inputs[name]).padEnd(name.length), 104, 220);
    return { id: `inputs.${name}`, kind: "input", title: name, width, input: name };
  }

  /** @param {(row: Row) => string} value @param {number} min @param {number} max */
  #fitWidth(value, min, max) {
    const longest = Math.max(0, ...this.#rows.map((row) => value(row).length));
    return clamp(18 + CHARACTER_WIDTH * longest, min, max);
  }
}

/** @param {number} width @param {number} min @param {number} max */
const clamp = (width, min, max) => Math.round(Math.min(max, Math.max(min, width)));

/** @param {Category} category @returns {Column} */
function categoryColumn(category) {
  const title = category.group ? `Fault: ${category.name}` : category.name;
  const words = title.split(" ").map((word) => word.length);
  const line = Math.max(...words, title.length / 2 + 1);
  const width = clamp(34 + CHARACTER_WIDTH * line, 92, 150);
  return { id: `category.${category.id}`, kind: "category", title, width, category };
}

/** The length of a text or a chat, and 0 for anything else, such as JSON. @param {unknown} value */
function proseLength(value) {
  const messages = parseChat(value)?.map((message) => message.content);
  if (messages) return messages.join("").length;
  return typeof value === "string" && !/^\s*[[{]/.test(value) ? value.length : 0;
}
