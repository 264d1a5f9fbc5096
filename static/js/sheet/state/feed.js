/** Poll for teammates' edits and for the report: fast after an edit, slowly when idle. */

import { ApiError, api, sleep } from "../../api.js";
import { Signal } from "./signal.js";

const ACTIVE_MS = 400;
const IDLE_MS = 800;
const HIDDEN_MS = 5000;
const ACTIVE_FOR_MS = 30_000;
const REPORT_MS = 80;

export class Feed {
  changed = new Signal();
  /** A sign-off or a new rule has changed every row, so the page must reload. */
  outdated = new Signal();
  /** @type {Signal<Teammate[]>} */
  teammatesReceived = new Signal();
  /** @type {ApiError | null} */
  error = null;
  noWorker = false;

  #revision;
  #lastChange = 0;
  #reportIsStale = true;
  #pollingReport = false;
  #pollQueued = false;
  #lastPoll = Promise.resolve();
  #store;
  #outbox;

  /** @param {State["store"]} store @param {State["outbox"]} outbox */
  constructor(store, outbox) {
    this.#store = store;
    this.#outbox = outbox;
    this.#revision = store.sheet.revision;
    outbox.saved.on(() => this.poll());
  }

  /** The run was deleted, or the user removed. Polling resumes on a save or a return to the tab. */
  get sheetIsGone() {
    return this.error?.permanent === true && this.error.status === 404;
  }

  /** @param {() => boolean} isHidden whether the tab is in the background */
  async run(isHidden) {
    for (;;) {
      if (!this.sheetIsGone) await this.poll();
      const active = Date.now() - this.#lastChange < ACTIVE_FOR_MS;
      await sleep(isHidden() ? HIDDEN_MS : active ? ACTIVE_MS : IDLE_MS);
    }
  }

  /** Resolves once the store has everything that the server had when this was called. */
  poll() {
    if (this.#pollQueued) return this.#lastPoll;
    this.#pollQueued = true;
    this.#lastPoll = this.#lastPoll.then(() => {
      this.#pollQueued = false;
      return this.#recordingErrors(() => this.#fetchChanges());
    });
    return this.#lastPoll;
  }

  async #fetchChanges() {
    for (let more = true; more; ) {
      const feed = await api(`${this.#store.path}changes/?since=${this.#revision}`);
      for (const { categories, sample, signed_off, rules, ...change } of feed.changes) {
        if ("verdict" in change) this.#store.verdictAuthors.set(change.example, change.author);
        if (signed_off !== undefined || rules) this.outdated.send();
        if (categories && !this.#store.sheet.sign_off) this.#store.updateSheet({ categories });
        if (sample) this.#store.updateSheet({ sample });
      }
      if (feed.rows.length) this.#store.updateMarks(feed.rows);
      if (feed.revision > this.#revision)
        [this.#lastChange, this.#reportIsStale] = [Date.now(), true];
      [this.#revision, more] = [feed.revision, feed.more];
      this.#outbox.dropSavedUpTo(feed.revision);
      this.teammatesReceived.send(feed.others);
    }
    if (this.#store.owesOpinions) this.#store.setReport(null);
    else if (!this.#pollingReport) this.#recordingErrors(() => this.#pollReport());
  }

  async #pollReport() {
    this.#pollingReport = true;
    try {
      for (let tries = 0; this.#reportIsStale; tries++) {
        if (this.#store.report || tries)
          await sleep(this.noWorker ? 1000 : Math.min(REPORT_MS + 10 * tries, 400));
        const revision = this.#revision;
        const report = await api(`${this.#store.path}report/`).catch((error) => {
          // The report is withheld until the user has given their second opinions.
          if (error.status === 403 && error.permanent) return { stale: false, no_worker: false };
          throw error;
        });
        if (report.categories) this.#store.setReport(report);
        this.#reportIsStale = report.stale !== false || revision !== this.#revision;
        // Give a worker that is just starting some time before warning.
        this.noWorker = report.no_worker && (this.noWorker || tries > 15);
        this.changed.send();
      }
    } finally {
      this.#pollingReport = false;
    }
  }

  /** @param {() => Promise<void>} request */
  async #recordingErrors(request) {
    try {
      await request();
      this.error = null;
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      this.error = error;
    }
    this.changed.send();
  }
}
