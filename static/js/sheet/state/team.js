/** Presence: who else has the sheet open, and which rows the server has leased to whom. */

import { api, sleep } from "../../api.js";
import { Signal } from "./signal.js";

/** @typedef {{position: number | null, column: string, wants: number[], keeps: number[]}} Presence */

const LEASED_ROWS = 3;
export const RENEW_MS = 10_000;
// The server's lease lasts 30 seconds.
const LEASE_VALID_MS = 25_000;
const REPLY_TIMEOUT_MS = 5000;
const CATCH_UP_MS = 10_000;
const AWAY_AFTER_MS = 180_000;
const SHOWN_PER_REQUEST = 1000;

export class Team {
  changed = new Signal();
  /** The server has replied with the rows that it leases to the user. */
  leasesChanged = new Signal();
  /** No requests are sent while the user has no access to the sheet. */
  paused = false;

  /** @type {(() => Presence) | null} */
  #getPresence = null;
  /** @type {number[]} */
  #leased = [];
  #leasedAt = 0;
  /** @type {number[]} requested positions that someone else holds or has finished */
  #refused = [];
  /** @type {number[]} positions whose marks were on screen, until the server has been told */
  #unreported = [];
  #lastSent = "";
  #lastActive = Date.now();
  /** @type {Promise<unknown> | null} resolves when the requests in flight end or time out */
  #sending = null;
  #offline = false;
  #offlineShare = { size: 1, rank: 0, until: 0 };
  #path;
  #user;

  /** @param {PageData} start */
  constructor(start) {
    this.others = start.others;
    this.#user = start.user;
    this.#path = `sheets/${start.sheet.id}/presence/`;
  }

  /** Call it every `RENEW_MS` while the page is visible. */
  keepAlive() {
    if (!this.#isAway) this.renew();
  }

  /** Call it when the page closes. */
  leave() {
    const shown = this.#unreported.slice(0, SHOWN_PER_REQUEST);
    api(this.#path, { position: null, shown }, "POST", true).catch(() => {});
  }

  get isAlone() {
    return !this.others.length && !this.#refused.length;
  }

  /** @param {number} position */
  isMine(position) {
    return this.#leased.includes(position) && Date.now() - this.#leasedAt < LEASE_VALID_MS;
  }

  /** @param {number} position */
  holder(position) {
    if (this.isMine(position)) return undefined;
    return this.others.find((person) => person.holds.includes(position));
  }

  /** The server's refusal counts too, since it knows before the feed does. @param {number} position */
  isTaken(position) {
    return this.#refused.includes(position) || this.holder(position) !== undefined;
  }

  /**
   * While the server is unreachable, rows are dealt out to teammates in the order of their names.
   * That goes on briefly once it is back, until it has received everyone's offline edits.
   * @param {number} position
   */
  isOthersShare(position) {
    const { size, rank, until } = this.#offlineShare;
    return (this.#offline || Date.now() < until) && position % size !== rank;
  }

  /** @param {Teammate[]} others */
  setOthers(others) {
    const changed = JSON.stringify(others) !== JSON.stringify(this.others);
    this.others = others;
    if (changed) this.changed.send();
    if (this.#offline || (changed && this.#refused.length)) this.#send();
  }

  /** @param {() => Presence} presence called when the request is sent */
  setPresence(presence) {
    this.#getPresence = presence;
    this.#lastActive = Date.now();
    this.#send();
  }

  /** @param {number[]} positions rows whose marks are on screen */
  reportSeen(positions) {
    this.#unreported.push(...positions);
    if (this.paused) return;
    // Without a position, so that it cannot bring back someone who leaves while it is on its way.
    const shown = positions.slice(0, SHOWN_PER_REQUEST);
    api(this.#path, { shown })
      .then(() => this.#markReported(shown))
      .catch(() => {});
  }

  /** The positions that are left are sent with the next request. @param {number[]} shown */
  #markReported(shown) {
    this.#unreported = this.#unreported.filter((position) => !shown.includes(position));
  }

  /** Resolves when the server has leased us the next rows, or cannot be reached. */
  renew() {
    this.#lastSent = "";
    return this.#send();
  }

  get #isAway() {
    return Date.now() - this.#lastActive > AWAY_AFTER_MS;
  }

  /** Someone who has walked away should not keep their rows. @returns {Presence | undefined} */
  #currentPresence() {
    if (this.paused) return undefined;
    return this.#isAway
      ? { position: null, column: "", wants: [], keeps: [] }
      : this.#getPresence?.();
  }

  #send() {
    this.#sending ??= Promise.race([this.#sendUntilCurrent(), sleep(REPLY_TIMEOUT_MS)]);
    return this.#sending;
  }

  async #sendUntilCurrent() {
    // Yield, so that `#sending` is set first and a burst of moves makes one request.
    await null;
    try {
      for (let presence = this.#currentPresence(); presence; presence = this.#currentPresence()) {
        if (JSON.stringify(presence) === this.#lastSent) break;
        await this.#post(presence);
        if (this.#offline) break;
      }
    } finally {
      this.#sending = null;
    }
  }

  /** @param {Presence} presence */
  async #post(presence) {
    const { wants } = presence;
    const [shown, sentAt] = [this.#unreported.slice(0, SHOWN_PER_REQUEST), Date.now()];
    this.#lastSent = JSON.stringify(presence);
    // This request releases the rows that are no longer among the first wanted.
    const kept = wants.filter((wanted) => !this.#refused.includes(wanted)).slice(0, LEASED_ROWS);
    this.#leased = this.#leased.filter((position) => kept.includes(position));
    // The feed tells the user when the server is unreachable.
    const reply = await api(this.#path, { ...presence, shown }).catch(() => null);
    if (!reply) return this.#goOffline();
    if (this.#offline) this.#offlineShare.until = Date.now() + CATCH_UP_MS;
    this.#offline = false;
    this.#markReported(shown);
    [this.#leased, this.#leasedAt] = [reply.holds, sentAt];
    const last = wants.indexOf(reply.holds.at(-1));
    const considered = reply.holds.length < LEASED_ROWS ? wants : wants.slice(0, last);
    this.#refused = considered.filter((wanted) => !reply.holds.includes(wanted));
    this.leasesChanged.send();
  }

  #goOffline() {
    if (!this.#offline) {
      const taggers = this.others.filter((person) => person.holds.length);
      const rank = taggers.filter((person) => person.username < this.#user).length;
      this.#offlineShare = { size: taggers.length + 1, rank, until: 0 };
    }
    [this.#offline, this.#lastSent] = [true, ""];
  }
}
