/** Edits on their way to the server. They stay in local storage until saved or discarded. */

import { ApiError, api, sleep } from "../../api.js";
import { editsIn, StoredEdits } from "../../stored-edits.js";
import { Signal } from "./signal.js";

/** @typedef {import("../../stored-edits.js").StoredBatch & {revision?: number}} Batch */

const RETRY_MS = 1000;

export const randomId = () => crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);

export class Outbox {
  changed = new Signal();
  saved = new Signal();
  /** @type {Batch[]} not sent again unless their author asks */
  refused;
  /** @type {import("../../stored-edits.js").SheetInfo} */
  sheetInfo;
  /** @type {ApiError | null} why the first batch could not be sent */
  error = null;

  /** @type {Batch[]} unsent, or saved but not yet seen in the feed */
  #batches;
  /** @type {Map<string, Edit[]> | null} */
  #byExample = null;
  #sending = false;
  #storageFull = false;
  #lastTimestamp = 0;
  #stored;
  #path;
  #account;

  /** @param {PageData} start */
  constructor({ storage, sheet, account, title }) {
    this.#account = account;
    this.#path = `sheets/${sheet.id}/edits/`;
    this.#stored = new StoredEdits(storage);
    this.sheetInfo = { title, url: location.pathname, categories: {} };
    this.rememberCategoryNames(sheet.categories);
    const batches = this.#stored.batches();
    this.refused = batches.filter((batch) => batch.refusal);
    this.#batches = batches.filter((batch) => !batch.refusal);
    this.#sendAll();
  }

  /** Edits hold only category ids, so the names are kept for whoever downloads them. @param {Category[]} categories */
  rememberCategoryNames(categories) {
    for (const { id, name } of categories) this.sheetInfo.categories[id] = name;
  }

  get unsavedCount() {
    return editsIn(this.#batches.filter((batch) => !batch.revision)).length;
  }

  /** Whether leaving the page would interrupt saving, or lose edits that are only in memory. */
  get hasEditsAtRisk() {
    return this.unsavedCount > 0 || (this.#storageFull && this.refused.length > 0);
  }

  /** @param {Edit[]} edits */
  add(edits) {
    this.#lastTimestamp = Math.max(Date.now(), this.#lastTimestamp + 1);
    const batch = { key: `${this.#lastTimestamp}-${randomId()}`, edits };
    this.#store(batch);
    this.#setBatches([...this.#batches, batch]);
    this.#sendAll();
  }

  /** Each batch keeps its key, so that one which the server did save is not applied twice. */
  retryRefused() {
    const batches = this.refused.map(({ key, edits }) => ({ key, edits }));
    for (const batch of batches) this.#store(batch);
    this.refused = [];
    this.#setBatches([...this.#batches, ...batches]);
    this.#sendAll();
  }

  discardRefused() {
    for (const batch of this.refused) this.#stored.remove(batch);
    this.refused = [];
    this.changed.send();
  }

  /** @param {string} example */
  pendingEdits(example) {
    this.#byExample ??= Map.groupBy(editsIn(this.#batches), (edit) => edit.example);
    return this.#byExample.get(example) ?? [];
  }

  /** @param {number} revision the server's marks now include everything up to it */
  dropSavedUpTo(revision) {
    const kept = this.#batches.filter((batch) => !batch.revision || batch.revision > revision);
    if (kept.length < this.#batches.length) this.#setBatches(kept);
  }

  /** Resolves once all edits are saved or sending fails. For requests that must see the edits. */
  async flush() {
    while (this.unsavedCount && !this.error) await sleep(15);
  }

  /** @param {Batch[]} batches */
  #setBatches(batches) {
    [this.#batches, this.#byExample] = [batches, null];
    this.changed.send();
  }

  async #sendAll() {
    if (this.#sending) return;
    this.#sending = true;
    for (;;) {
      const batch = this.#batches.find((batch) => !batch.revision);
      if (!batch) break;
      await this.#sendBatch(batch);
      this.changed.send();
      if (this.error) await sleep(RETRY_MS);
    }
    this.#sending = false;
  }

  /** @param {Batch} batch */
  async #sendBatch(batch) {
    try {
      const body = { key: batch.key, edits: batch.edits, account: this.#account };
      batch.revision = (await api(this.#path, body)).revision;
      this.#stored.remove(batch);
      this.saved.send();
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      this.error = error;
      if (!error.permanent) return;
      batch.refusal = error.status === 404 ? "You had no access to the sheet." : error.message;
      this.#store(batch);
      this.refused.push(batch);
      this.#setBatches(this.#batches.filter((other) => other !== batch));
    }
    this.error = null;
  }

  /** @param {Batch} batch */
  #store(batch) {
    if (!this.#stored.save(batch, this.sheetInfo)) this.#storageFull = true;
  }
}
