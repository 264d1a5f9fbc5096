/** Edits on their way to the server. They stay in the browser's storage until saved or discarded. */

import { ApiError, api, pause } from "../../api.js";
import { StoredEdits } from "../../stored-edits.js";
import { Signal } from "./signal.js";

/** @typedef {import("../../stored-edits.js").StoredBatch & {revision?: number}} Batch */

const RETRY_MS = 1000;

export const randomId = () => crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);

export class Outbox {
  changed = new Signal();
  saved = new Signal();
  /** @type {Batch[]} not sent again unless their author asks */
  refused;
  /** @type {import("../../stored-edits.js").About} */
  about;
  /** @type {ApiError | null} why the first batch is still here */
  obstacle = null;

  /** @type {Batch[]} unsent, or saved but not yet seen in the feed */
  #batches;
  /** @type {Map<string, Edit[]> | null} */
  #byExample = null;
  #sending = false;
  #storageFull = false;
  #clock = 0;
  #stored;
  #path;
  #account;

  /** @param {Start} start */
  constructor({ storage, sheet, account, title }) {
    this.#account = account;
    this.#path = `sheets/${sheet.id}/edits/`;
    this.#stored = new StoredEdits(storage);
    this.about = { title, url: location.pathname, categories: {} };
    this.nameCategories(sheet.categories);
    const batches = this.#stored.batches();
    this.refused = batches.filter((batch) => batch.refusal);
    this.#batches = batches.filter((batch) => !batch.refusal);
    this.#send();
  }

  /** Edits name a category by its id, which says nothing to a person who downloads them. @param {Category[]} categories */
  nameCategories(categories) {
    for (const { id, name } of categories) this.about.categories[id] = name;
  }

  get waiting() {
    const unsent = this.#batches.filter((batch) => !batch.revision);
    return unsent.reduce((sum, batch) => sum + batch.edits.length, 0);
  }

  /** Whether leaving the page would stop edits on their way, or lose some that are only in memory. */
  get needsThePage() {
    return this.waiting > 0 || (this.#storageFull && this.refused.length > 0);
  }

  /** @param {Edit[]} edits */
  add(edits) {
    this.#clock = Math.max(Date.now(), this.#clock + 1);
    const batch = { key: `${this.#clock}-${randomId()}`, edits };
    this.#keep(batch);
    this.#replace([...this.#batches, batch]);
    this.#send();
  }

  /** Each keeps its key, so one that the server did save is not applied twice. */
  retryRefused() {
    const again = this.refused.map(({ key, edits }) => ({ key, edits }));
    for (const batch of again) this.#keep(batch);
    this.refused = [];
    this.#replace([...this.#batches, ...again]);
    this.#send();
  }

  discardRefused() {
    for (const batch of this.refused) this.#stored.remove(batch);
    this.refused = [];
    this.changed.send();
  }

  /** @param {string} example */
  editsOf(example) {
    const edits = () => this.#batches.flatMap((batch) => batch.edits);
    this.#byExample ??= Map.groupBy(edits(), (edit) => edit.example);
    return this.#byExample.get(example) ?? [];
  }

  /** @param {number} revision the server's marks now include everything up to it */
  forgetUpTo(revision) {
    const kept = this.#batches.filter((batch) => !batch.revision || batch.revision > revision);
    if (kept.length < this.#batches.length) this.#replace(kept);
  }

  /** Resolves when nothing is waiting; for requests that must see one's own edits. */
  async drained() {
    while (this.waiting && !this.obstacle) await pause(15);
  }

  /** @param {Batch[]} batches */
  #replace(batches) {
    [this.#batches, this.#byExample] = [batches, null];
    this.changed.send();
  }

  async #send() {
    if (this.#sending) return;
    this.#sending = true;
    for (;;) {
      const batch = this.#batches.find((each) => !each.revision);
      if (!batch) break;
      await this.#attempt(batch);
      this.changed.send();
      if (this.obstacle) await pause(RETRY_MS);
    }
    this.#sending = false;
  }

  /** @param {Batch} batch */
  async #attempt(batch) {
    try {
      const body = { key: batch.key, edits: batch.edits, account: this.#account };
      batch.revision = (await api(this.#path, body)).revision;
      this.#stored.remove(batch);
      this.saved.send();
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      this.obstacle = error;
      if (!error.final) return;
      batch.refusal = error.status === 404 ? "You had no access to the sheet." : error.message;
      this.#keep(batch);
      this.refused.push(batch);
      this.#replace(this.#batches.filter((each) => each !== batch));
    }
    this.obstacle = null;
  }

  /** @param {Batch} batch */
  #keep(batch) {
    if (!this.#stored.keep(batch, this.about)) this.#storageFull = true;
  }
}
