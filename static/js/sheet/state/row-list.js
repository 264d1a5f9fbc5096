/**
 * Which rows are shown, in what order. The filter lives in the URL, under the names that REST uses.
 * As in a spreadsheet, rows stay in place when an edit makes them stop matching.
 */

import { api, pause } from "../../api.js";
import { Signal } from "./signal.js";

export const FILTERS = [
  "category",
  "unknown",
  "verdict",
  "label",
  "prediction",
  "reviewed",
  "tagged",
  "comment",
  "corrected",
  "confirmed",
  "blind",
  "disputed",
  "carried",
  "other_right",
  "judged",
  "position",
  "slice",
];
const PAGE = 100;
const PARAMETERS = ["scope", "search", "ordering", "against", ...FILTERS];

export class View {
  /** @type {Signal<"filtered" | "grown">} */
  changed = new Signal();
  waits = new Signal();
  filter = new URLSearchParams();

  /** @type {number[] | null} null when every row shows, in the sheet's own order */
  #positions = null;
  /** The filter asked for last, whose rows may still be on their way. */
  #latest = this.filter;
  #store;
  #outbox;

  /** @param {State["store"]} store @param {State["outbox"]} outbox */
  constructor(store, outbox) {
    this.#store = store;
    this.#outbox = outbox;
    let { sample } = store.sheet;
    store.sheetChanged.on(() => {
      if (store.sheet.sample !== sample && !this.#positions) this.changed.send("grown");
      sample = store.sheet.sample;
    });
  }

  /** Rows in the chosen scope, before any filter. */
  get total() {
    const { size, sample } = this.#store.sheet;
    return this.filter.get("scope") === "all" ? size : sample;
  }

  get length() {
    return this.#positions?.length ?? this.total;
  }

  get isFiltered() {
    return ["search", ...FILTERS].some((name) => this.filter.has(name));
  }

  /** The category that these rows are being rechecked for, if any. */
  get recheck() {
    return this.#store.sheet.categories.find(({ id }) => `${id}` === this.filter.get("unknown"));
  }

  get positions() {
    return this.positionsIn(0, this.length);
  }

  /** @param {number} index */
  positionAt(index) {
    return this.#positions?.[index] ?? index;
  }

  /** @param {number} position @returns {number} -1 if it is not shown */
  indexOf(position) {
    return this.#positions?.indexOf(position) ?? (position < this.total ? position : -1);
  }

  /** @param {number} first @param {number} last */
  positionsIn(first, last) {
    const from = Math.max(first, 0);
    const length = Math.min(last + 1, this.length) - from;
    return Array.from({ length }, (_, offset) => this.positionAt(from + offset));
  }

  /** @param {number} index */
  rowAt(index) {
    return index >= 0 && index < this.length ? this.#store.row(this.positionAt(index)) : undefined;
  }

  /**
   * Fetch these rows and those ahead, in whole pages. A failure is mended by the next call.
   * @param {number} first
   * @param {number} last
   */
  loadAround(first, last) {
    const from = Math.floor((first - 10) / PAGE) * PAGE;
    const to = Math.ceil((last + PAGE / 2) / PAGE) * PAGE - 1;
    return this.#store.load(this.positionsIn(from, to)).catch(() => {});
  }

  /** @param {Record<string, string | string[] | null>} changes null removes a parameter */
  change(changes) {
    const filter = new URLSearchParams(this.#latest);
    for (const [name, values] of Object.entries(changes)) {
      filter.delete(name);
      for (const value of [values ?? []].flat()) filter.append(name, value);
    }
    return this.show(filter);
  }

  /** @param {Record<string, string | string[]>} [instead] */
  clearFilters(instead = {}) {
    const cleared = Object.fromEntries(["search", ...FILTERS].map((name) => [name, null]));
    return this.change({ ...cleared, ...instead });
  }

  /** @param {string} column ascending, then descending, then the sheet's own order */
  cycleSort(column) {
    if (column === "other") return;
    const cycle = [column, `-${column}`, null];
    const next = cycle[(cycle.indexOf(this.filter.get("ordering")) + 1) % cycle.length];
    return this.change({ ordering: next });
  }

  /** @param {URLSearchParams} parameters */
  async show(parameters) {
    const filter = new URLSearchParams([...parameters].filter(([n]) => PARAMETERS.includes(n)));
    this.#latest = filter;
    let positions = null;
    if ([...filter.keys()].some((name) => name !== "scope" && name !== "against")) {
      await this.#outbox.drained();
      try {
        positions = await this.#order(filter);
      } catch (error) {
        this.#latest = this.filter;
        throw error;
      }
    }
    if (filter !== this.#latest) return;
    [this.filter, this.#positions] = [filter, positions];
    writeUrl(PARAMETERS, filter);
    this.changed.send("filtered");
  }

  /** Some orders wait for a worker the first time. @param {URLSearchParams} filter */
  async #order(filter) {
    while (filter === this.#latest) {
      const answer = await api(`${this.#store.path}order/?${filter}`);
      if (answer.positions) return answer.positions;
      if (answer.no_worker) throw new Error("No worker is running to work that out.");
      this.waits.send();
      await pause(200);
    }
  }
}

/** Replace these parameters of the page's URL. @param {string[]} names @param {Iterable<[string, string]>} values */
export function writeUrl(names, values) {
  const kept = [...new URLSearchParams(location.search)].filter(([name]) => !names.includes(name));
  const query = `${new URLSearchParams([...kept, ...values])}`;
  history.replaceState(null, "", query ? `?${query}` : location.pathname);
}
