/** Poll for teammates' edits and for the report: fast after an edit, slowly when idle. */

import { ApiError, api, pause } from "../../api.js";
import { Signal } from "./signal.js";

const ACTIVE_MS = 400;
const IDLE_MS = 800;
const HIDDEN_MS = 5000;
const ACTIVE_FOR_MS = 30_000;
const REPORT_MS = 80;

export class Feed {
  changed = new Signal();
  /** A sign-off or a new rule has changed every row at once. */
  outdated = new Signal();
  /** @type {Signal<Person[]>} */
  sawOthers = new Signal();
  /** @type {ApiError | null} */
  obstacle = null;
  noWorker = false;

  #revision;
  #lastChange = 0;
  #reportDue = true;
  #followingReport = false;
  #pollWaiting = false;
  #polled = Promise.resolve();
  #store;
  #outbox;

  /** @param {State["store"]} store @param {State["outbox"]} outbox */
  constructor(store, outbox) {
    this.#store = store;
    this.#outbox = outbox;
    this.#revision = store.sheet.revision;
    outbox.saved.on(() => this.poll());
    document.addEventListener("visibilitychange", () => this.poll());
  }

  /** The run was deleted, or this person was removed. A saved edit or a return to the tab asks again. */
  get sheetIsGone() {
    return this.obstacle?.final === true && this.obstacle.status === 404;
  }

  async run() {
    for (;;) {
      if (!this.sheetIsGone) await this.poll();
      const active = Date.now() - this.#lastChange < ACTIVE_FOR_MS;
      await pause(document.hidden ? HIDDEN_MS : active ? ACTIVE_MS : IDLE_MS);
    }
  }

  /** Resolves once the store has everything that the server had when this was called. */
  poll() {
    if (this.#pollWaiting) return this.#polled;
    this.#pollWaiting = true;
    this.#polled = this.#polled.then(() => {
      this.#pollWaiting = false;
      return this.#guarded(() => this.#fetchChanges());
    });
    return this.#polled;
  }

  async #fetchChanges() {
    for (let more = true; more; ) {
      const feed = await api(`${this.#store.path}changes/?since=${this.#revision}`);
      for (const { categories, sample, signed_off, rules } of feed.changes) {
        if (signed_off !== undefined || rules) this.outdated.send();
        if (categories && !this.#store.sheet.sign_off) this.#store.takeSheet({ categories });
        if (sample) this.#store.takeSheet({ sample });
      }
      if (feed.rows.length) this.#store.takeMarks(feed.rows);
      if (feed.revision > this.#revision) [this.#lastChange, this.#reportDue] = [Date.now(), true];
      [this.#revision, more] = [feed.revision, feed.more];
      this.#outbox.forgetUpTo(feed.revision);
      this.sawOthers.send(feed.others);
    }
    if (this.#store.owesOpinions) this.#store.takeReport(null);
    else if (!this.#followingReport) this.#guarded(() => this.#followReport());
  }

  async #followReport() {
    this.#followingReport = true;
    try {
      for (let tries = 0; this.#reportDue; tries++) {
        if (this.#store.report || tries)
          await pause(this.noWorker ? 1000 : Math.min(REPORT_MS + 10 * tries, 400));
        const asked = this.#revision;
        const report = await api(`${this.#store.path}report/`).catch((error) => {
          // Withheld until this person has given their second opinions.
          if (error.status === 403 && error.final) return { stale: false, no_worker: false };
          throw error;
        });
        if (report.categories) this.#store.takeReport(report);
        this.#reportDue = report.stale !== false || asked !== this.#revision;
        // A worker that is just starting gets a moment before we raise the alarm.
        this.noWorker = report.no_worker && (this.noWorker || tries > 15);
        this.changed.send();
      }
    } finally {
      this.#followingReport = false;
    }
  }

  /** @param {() => Promise<void>} request */
  async #guarded(request) {
    try {
      await request();
      this.obstacle = null;
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      this.obstacle = error;
    }
    this.changed.send();
  }
}
