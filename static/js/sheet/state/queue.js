/** Choose the row that Enter goes to next, so that each person gets a different one. */

import { isUnknown } from "./edit-rules.js";

// The server leases the first few of these that are free, so that one request is enough.
const WANTED_ROWS = 60;
const KEPT_ROWS = 100;

export class Queue {
  /** @type {number | null} the position that the queue, not the user, put the cursor on */
  #offered = null;
  /** @type {Map<number, string>} the examples with unsaved edits, by position */
  #unsaved = new Map();
  #awaitingLease = false;
  #state;

  /** @param {Omit<State, "queue">} state */
  constructor(state) {
    this.#state = state;
    const { cursor, team, rowList, outbox, editing } = state;
    cursor.changed.on(() => {
      if (cursor.position !== this.#offered) this.#offered = null;
      if (rowList.length) team.setPresence(() => this.#presence());
    });
    outbox.changed.on(() => {
      for (const [position, example] of this.#unsaved)
        if (!outbox.pendingEdits(example).length) this.#unsaved.delete(position);
      const row = cursor.current;
      if (!row || !outbox.pendingEdits(row.example).length) return;
      this.#unsaved.set(row.position, row.example);
      this.keepCurrentRow();
    });
    // On page load and offline, a row is offered without a lease, and may turn out to be taken.
    const moveOnIfTaken = () => {
      const offered = this.#offered;
      if (offered === null || state.store.owed.has(offered) || !team.isTaken(offered)) return;
      const name = team.holder(offered)?.username ?? "A teammate";
      if (this.offerFrom(cursor.row))
        editing.notice.send(`${name} has that row, so here is the next.`);
    };
    team.leasesChanged.on(moveOnIfTaken);
    team.changed.on(moveOnIfTaken);
  }

  /** Go to the first free row from this index on, wrapping around. @param {number} from */
  offerFrom(from) {
    const { rowList, cursor, team } = this.#state;
    const leased = team.isAlone ? undefined : this.#nextLeased(from);
    const index =
      leased ?? this.#freeRowsOwnFirst(from, 1, (position) => team.isTaken(position))[0];
    if (index === undefined) return false;
    this.#offered = rowList.positionAt(index);
    cursor.moveTo({ row: index });
    return true;
  }

  /** The user has begun on this row, so it is not swapped for another. */
  keepCurrentRow() {
    this.#offered = null;
  }

  finishRow() {
    const { cursor, rowList, store, editing } = this.#state;
    if (this.#awaitingLease) return;
    if ((cursor.picked.size && !cursor.picksEdited) || cursor.selectedCount > 1) {
      return editing.notice.send(
        "Rows are selected: R reviews them all, and Esc drops the selection.",
      );
    }
    cursor.picked.clear();
    if (!store.canEdit) return cursor.moveTo({ row: cursor.row + 1 });
    return editing.withRows(rowList.positionsIn(cursor.row, cursor.row), ([row]) => {
      editing.finish(row, this.#impliedEdits(row));
      // Someone going through reviewed rows is reading them, and wants the one below.
      const below = cursor.row + 1;
      if (row.reviewed && below < rowList.length && store.isReviewed(rowList.positionAt(below)))
        return cursor.moveTo({ row: below });
      return this.#goToNext();
    });
  }

  /** With teammates here, only the server can say that a row is free, so we wait for a lease. */
  #goToNext() {
    const { cursor, team } = this.#state;
    const from = cursor.row;
    if (team.isAlone || this.#nextLeased(from + 1) !== undefined) return this.#offerNext();
    this.#awaitingLease = true;
    team.setPresence(() => this.#presence());
    return team.renew().then(() => {
      this.#awaitingLease = false;
      if (cursor.row === from) this.#offerNext();
    });
  }

  #offerNext() {
    const { cursor, rowList, store, editing } = this.#state;
    if (this.offerFrom(cursor.row + 1)) return;
    editing.notice.send(
      rowList.positions.some((position) => store.needsMyReview(position))
        ? "The rows that are left are with your teammates."
        : "That was the last row here. Findings says what to do next.",
    );
  }

  /** @param {number} from @returns {number | undefined} the index of the next row leased to the user */
  #nextLeased(from) {
    return this.#freeRows(from, 1, (position) => !this.#state.team.isMine(position))[0];
  }

  /** Finishing a row also answers "no" in a recheck, and settles a dispute. @param {Row} row @returns {Edit[]} */
  #impliedEdits(row) {
    const { recheck, filter } = this.#state.rowList;
    const { example } = row;
    if (recheck && isUnknown(row, recheck.id))
      return [{ example, category: recheck.id, value: false }];
    return filter.get("disputed") === "true" ? [{ example, settled: true }] : [];
  }

  /**
   * The indexes of the next rows to review.
   * @param {number} from
   * @param {number} count
   * @param {(position: number) => unknown} isTaken
   */
  #freeRows(from, count, isTaken) {
    const { rowList, store } = this.#state;
    const indexes = [];
    for (let offset = 0; offset < rowList.length && indexes.length < count; offset++) {
      const index = (from + offset) % rowList.length;
      const position = rowList.positionAt(index);
      if (store.needsMyReview(position) && (store.owed.has(position) || !isTaken(position)))
        indexes.push(index);
    }
    return indexes;
  }

  /**
   * Like `#freeRows`, but offline the user's own share of the rows comes before their teammates'.
   * @param {number} from @param {number} count @param {(position: number) => unknown} isTaken
   */
  #freeRowsOwnFirst(from, count, isTaken) {
    const { team } = this.#state;
    /** @param {number} position */
    const isTheirs = (position) => team.isOthersShare(position) && !team.isMine(position);
    const ours = this.#freeRows(from, count, (position) => isTaken(position) || isTheirs(position));
    return ours.length ? ours : this.#freeRows(from, count, isTaken);
  }

  #presence() {
    const { cursor, rowList, store, team } = this.#state;
    const ahead = store.canEdit
      ? this.#freeRowsOwnFirst(cursor.row, WANTED_ROWS, (position) => team.holder(position))
      : [];
    const wants = ahead
      .map((index) => rowList.positionAt(index))
      .filter((position) => !store.owed.has(position));
    // A finished row stays ours until the server knows that it is finished.
    const keeps = [...this.#unsaved.keys()].slice(-KEPT_ROWS);
    return { position: cursor.position, column: cursor.currentColumn.id, wants, keeps };
  }
}
