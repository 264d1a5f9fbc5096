/** Who else is here, and which rows the server keeps for whom. */

import { api, pause } from "../../api.js";
import { Signal } from "./signal.js";

/** @typedef {{position: number | null, column: string, wants: number[], keeps: number[]}} Place */

const LEASED_ROWS = 3;
const RENEW_MS = 10_000;
// The server's lease lasts 30 seconds.
const TRUST_LEASE_MS = 25_000;
const PATIENCE_MS = 5000;
const CATCH_UP_MS = 10_000;
const AWAY_AFTER_MS = 180_000;
const SHOWN_PER_REQUEST = 1000;

export class Team {
  changed = new Signal();
  /** The server has said which rows are ours. */
  answered = new Signal();
  /** While the sheet is gone, there is nobody to tell where we are. */
  paused = false;

  /** @type {(() => Place) | null} */
  #place = null;
  /** @type {number[]} */
  #leased = [];
  #leasedAt = 0;
  /** @type {number[]} positions asked for that someone else holds or has finished */
  #refused = [];
  /** @type {number[]} positions whose marks were on screen, which the server has yet to hear of */
  #shown = [];
  #said = "";
  #lastActive = Date.now();
  /** @type {Promise<unknown> | null} the requests under way, or the end of our patience with them */
  #sending = null;
  #failed = false;
  #turns = { people: 1, before: 0, until: 0 };
  #path;
  #user;

  /** @param {Start} start */
  constructor(start) {
    this.others = start.others;
    this.#user = start.user;
    this.#path = `sheets/${start.sheet.id}/presence/`;
    setInterval(() => {
      if (!document.hidden && !this.#isAway) this.renew();
    }, RENEW_MS);
    window.addEventListener("pagehide", () => {
      const shown = this.#shown.slice(0, SHOWN_PER_REQUEST);
      api(this.#path, { position: null, shown }, "POST", true).catch(() => {});
    });
  }

  get isAlone() {
    return !this.others.length && !this.#refused.length;
  }

  /** @param {number} position */
  isMine(position) {
    return this.#leased.includes(position) && Date.now() - this.#leasedAt < TRUST_LEASE_MS;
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
   * With no server to ask, teammates take turns down the sheet in the order of their names. They
   * go on for a little once it is back, since it has yet to hear what the others did meanwhile.
   * @param {number} position
   */
  isOthersTurn(position) {
    const { people, before, until } = this.#turns;
    return (this.#failed || Date.now() < until) && position % people !== before;
  }

  /** @param {Person[]} others */
  take(others) {
    const changed = JSON.stringify(others) !== JSON.stringify(this.others);
    this.others = others;
    if (changed) this.changed.send();
    if (this.#failed || (changed && this.#refused.length)) this.#send();
  }

  /** @param {() => Place} place asked when it is sent */
  announce(place) {
    this.#place = place;
    this.#lastActive = Date.now();
    this.#send();
  }

  /** @param {number[]} positions rows whose marks are on screen */
  noteShown(positions) {
    this.#shown.push(...positions);
    if (this.paused) return;
    // Without a position, so that it cannot bring back someone who leaves while it is on its way.
    const shown = positions.slice(0, SHOWN_PER_REQUEST);
    api(this.#path, { shown }).then(
      () => this.#heard(shown),
      () => {},
    );
  }

  /** Those that are left go with the next request. @param {number[]} shown */
  #heard(shown) {
    this.#shown = this.#shown.filter((position) => !shown.includes(position));
  }

  /** Resolves when the server has leased us the next rows, or cannot be reached. */
  renew() {
    this.#said = "";
    return this.#send();
  }

  get #isAway() {
    return Date.now() - this.#lastActive > AWAY_AFTER_MS;
  }

  /** Someone who has walked away should not keep their rows. @returns {Place | undefined} */
  #whereWeAre() {
    if (this.paused) return undefined;
    return this.#isAway ? { position: null, column: "", wants: [], keeps: [] } : this.#place?.();
  }

  #send() {
    this.#sending ??= Promise.race([this.#sendUntilCurrent(), pause(PATIENCE_MS)]);
    return this.#sending;
  }

  async #sendUntilCurrent() {
    // Lets `#sending` be set first, and a burst of moves end.
    await null;
    try {
      for (let place = this.#whereWeAre(); place; place = this.#whereWeAre()) {
        if (JSON.stringify(place) === this.#said) break;
        await this.#ask(place);
        if (this.#failed) break;
      }
    } finally {
      this.#sending = null;
    }
  }

  /** @param {Place} place */
  async #ask(place) {
    const [shown, askedAt] = [this.#shown.slice(0, SHOWN_PER_REQUEST), Date.now()];
    this.#said = JSON.stringify(place);
    // This request gives up the rows that are no longer among the first wanted.
    const kept = place.wants.filter((each) => !this.#refused.includes(each)).slice(0, LEASED_ROWS);
    this.#leased = this.#leased.filter((each) => kept.includes(each));
    // The feed tells the user when the server is away.
    const answer = await api(this.#path, { ...place, shown }).catch(() => null);
    if (!answer) return this.#cutOff();
    if (this.#failed) this.#turns.until = Date.now() + CATCH_UP_MS;
    this.#failed = false;
    this.#heard(shown);
    [this.#leased, this.#leasedAt] = [answer.holds, askedAt];
    const last = place.wants.indexOf(answer.holds.at(-1));
    const considered = answer.holds.length < LEASED_ROWS ? place.wants : place.wants.slice(0, last);
    this.#refused = considered.filter((wanted) => !answer.holds.includes(wanted));
    this.answered.send();
  }

  #cutOff() {
    if (!this.#failed) {
      const taggers = this.others.filter((person) => person.holds.length);
      const before = taggers.filter((person) => person.username < this.#user).length;
      this.#turns = { people: taggers.length + 1, before, until: 0 };
    }
    [this.#failed, this.#said] = [true, ""];
  }
}
