/**
 * Which rows are shown, and in what order. The filter is kept in the URL, under its REST names.
 * As in a spreadsheet, rows stay in place when an edit makes them stop matching.
 */

import { api, sleep } from "../../api.js";
import { FILTERS } from "./filters.js";
import { Signal } from "./signal.js";

const PAGE_SIZE = 100;
const FILTER_NAMES = ["search", ...Object.keys(FILTERS)];
const PARAMETERS = ["scope", "ordering", "against", ...FILTER_NAMES];

export class RowList {
  /** @type {Signal<"filtered" | "grown">} */
  changed = new Signal();
  /** A worker is still computing the requested order. */
  waitingForWorker = new Signal();
  filter = new URLSearchParams();

  /** @type {number[] | null} null when every row shows, in the sheet's own order */
  #positions = null;
  /** The most recently requested filter, whose rows may still be loading. */
  #requested = this.filter;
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

  /** The number of rows in the chosen scope, before any filter. */
  get total() {
    const { size, sample } = this.#store.sheet;
    return this.filter.get("scope") === "all" ? size : sample;
  }

  get length() {
    return this.#positions?.length ?? this.total;
  }

  get isFiltered() {
    return FILTER_NAMES.some((name) => this.filter.has(name));
  }

  get isFilteredOrSorted() {
    return this.isFiltered || this.filter.has("ordering");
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
   * Fetch these rows and those ahead, in whole pages. After a failure, the next call tries again.
   * @param {number} first
   * @param {number} last
   */
  loadAround(first, last) {
    const from = Math.floor((first - 10) / PAGE_SIZE) * PAGE_SIZE;
    const to = Math.ceil((last + PAGE_SIZE / 2) / PAGE_SIZE) * PAGE_SIZE - 1;
    return this.#store.load(this.positionsIn(from, to)).catch(() => {});
  }

  /** @param {Record<string, string | string[] | null>} changes null removes a parameter */
  change(changes) {
    const filter = new URLSearchParams(this.#requested);
    for (const [name, values] of Object.entries(changes)) {
      filter.delete(name);
      for (const value of [values ?? []].flat()) filter.append(name, value);
    }
    return this.show(filter);
  }

  /** @param {Record<string, string | string[]>} [replacements] */
  clearFilters(replacements = {}) {
    const cleared = Object.fromEntries(FILTER_NAMES.map((name) => [name, null]));
    return this.change({ ...cleared, ...replacements });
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
    const filter = new URLSearchParams([...parameters].filter(([key]) => PARAMETERS.includes(key)));
    this.#requested = filter;
    let positions = null;
    if ([...filter.keys()].some((name) => name !== "scope" && name !== "against")) {
      await this.#outbox.flush();
      try {
        positions = await this.#fetchOrder(filter);
      } catch (error) {
        this.#requested = this.filter;
        throw error;
      }
    }
    if (filter !== this.#requested) return;
    [this.filter, this.#positions] = [filter, positions];
    writeUrl(PARAMETERS, filter);
    this.changed.send("filtered");
  }

  /** Some orders wait for a worker the first time. @param {URLSearchParams} filter */
  async #fetchOrder(filter) {
    while (filter === this.#requested) {
      const reply = await api(`${this.#store.path}order/?${filter}`);
      if (reply.positions) return reply.positions;
      if (reply.no_worker) throw new Error("No worker is running to work that out.");
      this.waitingForWorker.send();
      await sleep(200);
    }
  }
}

/** Replace these parameters of the page's URL. @param {string[]} names @param {Iterable<[string, string]>} values */
export function writeUrl(names, values) {
  const kept = [...new URLSearchParams(location.search)].filter(([name]) => !names.includes(name));
  const query = `${new URLSearchParams([...kept, ...values])}`;
  history.replaceState(null, "", query ? `?${query}` : location.pathname);
}
