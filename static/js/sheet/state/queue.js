/** "Done, next row": which row comes next, so that each person gets a different one. */

import { isUnknown } from "./edit-rules.js";

// The server leases the first few of these that are free, so that one request is enough.
const WANTED_ROWS = 60;
const KEPT_ROWS = 100;

export class Queue {
  /** @type {number | null} the position that we, not the user, put the cursor on */
  #offered = null;
  /** @type {Map<number, string>} the examples that we have edited, by position, until that is saved */
  #unsaved = new Map();
  #awaitingLease = false;
  #state;

  /** @param {Omit<State, "queue" | "feed">} state */
  constructor(state) {
    this.#state = state;
    const { cursor, team, view, outbox, editing } = state;
    cursor.changed.on(() => {
      if (view.positionAt(cursor.row) !== this.#offered) this.#offered = null;
      if (view.length) team.announce(() => this.#place());
    });
    outbox.changed.on(() => {
      for (const [position, example] of this.#unsaved)
        if (!outbox.editsOf(example).length) this.#unsaved.delete(position);
      const row = cursor.current;
      if (!row || !outbox.editsOf(row.example).length) return;
      this.#unsaved.set(row.position, row.example);
      this.stay();
    });
    // A row is offered without a lease on arrival and offline. The server then decides who keeps it.
    const giveWay = () => {
      const offered = this.#offered;
      if (offered === null || state.store.owed.has(offered) || !team.isTaken(offered)) return;
      const name = team.holder(offered)?.username ?? "A teammate";
      if (this.offerFrom(cursor.row))
        editing.said.send(`${name} has that row, so here is the next.`);
    };
    team.answered.on(giveWay);
    team.changed.on(giveWay);
  }

  /** Go to the first free row from this index on, wrapping around. @param {number} from */
  offerFrom(from) {
    const { view, cursor, team } = this.#state;
    const leased = team.isAlone ? undefined : this.#leased(from);
    const index = leased ?? this.#freeInTurn(from, 1, (position) => team.isTaken(position))[0];
    if (index === undefined) return false;
    this.#offered = view.positionAt(index);
    cursor.moveTo({ row: index });
    return true;
  }

  /** The user has begun on this row, so it is not swapped for another. */
  stay() {
    this.#offered = null;
  }

  finishRow() {
    const { cursor, view, store, editing } = this.#state;
    if (this.#awaitingLease) return;
    if ((cursor.picked.size && !cursor.picksUsed) || cursor.selectedCount > 1) {
      return editing.said.send(
        "Rows are selected: R reviews them all, and Esc drops the selection.",
      );
    }
    cursor.picked.clear();
    if (!store.canEdit) return cursor.moveTo({ row: cursor.row + 1 });
    return editing.withRows(view.positionsIn(cursor.row, cursor.row), ([row]) => {
      editing.finish(row, this.#answers(row));
      // Among finished rows people are reading, and want the one below.
      const below = cursor.row + 1;
      if (row.reviewed && below < view.length && store.isReviewed(view.positionAt(below)))
        return cursor.moveTo({ row: below });
      return this.#goToNext();
    });
  }

  /** With teammates here, only the server can say that a row is free, so we wait for a lease. */
  #goToNext() {
    const { cursor, team } = this.#state;
    const from = cursor.row;
    if (team.isAlone || this.#leased(from + 1) !== undefined) return this.#offerNext();
    this.#awaitingLease = true;
    team.announce(() => this.#place());
    return team.renew().then(() => {
      this.#awaitingLease = false;
      if (cursor.row === from) this.#offerNext();
    });
  }

  #offerNext() {
    const { cursor, view, store, editing } = this.#state;
    if (this.offerFrom(cursor.row + 1)) return;
    editing.said.send(
      view.positions.some((position) => store.awaitsMe(position))
        ? "The rows that are left are with your teammates."
        : "That was the last row here. Findings says what to do next.",
    );
  }

  /** @param {number} from @returns {number | undefined} the index of the next row that is ours */
  #leased(from) {
    return this.#free(from, 1, (position) => !this.#state.team.isMine(position))[0];
  }

  /** In a recheck, done means no unless ticked. Among disputes, it lets the tags stand. @param {Row} row @returns {Edit[]} */
  #answers(row) {
    const { recheck, filter } = this.#state.view;
    const { example } = row;
    if (recheck && isUnknown(row, recheck.id))
      return [{ example, category: recheck.id, value: false }];
    return filter.get("disputed") === "true" ? [{ example, settled: true }] : [];
  }

  /** @param {number} from @param {number} count @param {(position: number) => unknown} isTaken */
  #free(from, count, isTaken) {
    const { view, store } = this.#state;
    const found = [];
    for (let offset = 0; offset < view.length && found.length < count; offset++) {
      const index = (from + offset) % view.length;
      const position = view.positionAt(index);
      if (store.awaitsMe(position) && (store.owed.has(position) || !isTaken(position)))
        found.push(index);
    }
    return found;
  }

  /**
   * The same, but while teammates take turns, their rows come only once ours are done.
   * @param {number} from @param {number} count @param {(position: number) => unknown} isTaken
   */
  #freeInTurn(from, count, isTaken) {
    const { team } = this.#state;
    const ours = this.#free(
      from,
      count,
      (at) => isTaken(at) || (team.isOthersTurn(at) && !team.isMine(at)),
    );
    return ours.length ? ours : this.#free(from, count, isTaken);
  }

  #place() {
    const { cursor, view, store, team } = this.#state;
    const ahead = store.canEdit
      ? this.#freeInTurn(cursor.row, WANTED_ROWS, (at) => team.holder(at))
      : [];
    const wants = ahead
      .map((index) => view.positionAt(index))
      .filter((each) => !store.owed.has(each));
    // A finished row stays ours until the server knows that it is finished.
    const keeps = [...this.#unsaved.keys()].slice(-KEPT_ROWS);
    return { position: view.positionAt(cursor.row), column: cursor.currentColumn.id, wants, keeps };
  }
}
