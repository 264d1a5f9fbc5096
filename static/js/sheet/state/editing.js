/** Turn what the user does into edits, with undo and redo of their own changes. */

import { count, pluralize } from "../../format.js";
import * as rules from "./edit-rules.js";
import { randomId } from "./outbox.js";
import { Signal } from "./signal.js";

/** @typedef {{row: Row, edit: Edit, undo: Edit}[]} Step one undo step; `row` is as it was before */

const MAX_EDITS = 10_000;

export class Editing {
  /** @type {Signal<string>} a message for the user */
  notice = new Signal();

  /** @type {Step[]} */
  #undoStack = [];
  /** @type {Step[]} */
  #redoStack = [];
  /** @type {number | null} the row just edited by hand, to review when the cursor leaves it */
  #reviewOnLeave = null;
  /** @type {Row | undefined} the current row when the cursor arrived, plus the user's edits */
  #rowOnArrival;
  #state;

  /** @param {Pick<State, "store" | "outbox" | "rowList" | "columns" | "cursor">} state */
  constructor(state) {
    this.#state = state;
    const { cursor, rowList, store } = state;
    cursor.changed.on(() => {
      if (cursor.current?.position !== this.#rowOnArrival?.position)
        this.#rowOnArrival = cursor.current;
      const edited = this.#reviewOnLeave;
      if (edited === null || (rowList.length && edited === cursor.position)) return;
      this.#reviewOnLeave = null;
      const row = store.row(edited);
      // The row may have become blind since the edit, and a review would then submit an opinion.
      if (row && !row.blind) this.edit([row], () => this.#reviewEdits(row), false);
    });
  }

  /**
   * Apply the edits that `editsFor` returns for each row, as one undo step.
   * @param {Row[]} rows
   * @param {(row: Row, index: number) => Edit[]} editsFor
   * @param {boolean} [byHand] false for a bulk edit, which reviews nothing
   */
  edit(rows, editsFor, byHand = rows.length === 1) {
    const { store, cursor, rowList } = this.#state;
    if (!store.canEdit) return this.notice.send(store.readOnlyReason);
    if (rows.some((row) => row.blind && row.owed_on !== store.sheet.id)) {
      return this.notice.send(
        "You owe a second opinion on that example on another sheet. Give it there first.",
      );
    }
    if (rowList.filter.get("blind") === "true" && rows.some((row) => !row.blind || row.reviewed)) {
      return this.notice.send(
        "You no longer owe an opinion on that row. Clear the filter to change the sheet's own tags.",
      );
    }
    const step = rows.flatMap((row, index) =>
      rules
        .withGroupCleared(row, editsFor(row, index), store.sheet.categories)
        .filter((edit) => this.#shouldSend(row, edit))
        .map((edit) => ({ row, edit, undo: rules.inverseEdit(row, edit) })),
    );
    if (step.length > MAX_EDITS) return this.#warnTooMany();
    if (!step.length) return;
    this.#send(step);
    this.#undoStack.push(step);
    if (step.some(({ row }) => cursor.picked.has(row.position))) cursor.picksEdited = true;
    this.#redoStack = [];
    const [{ position, blind }] = rows;
    // A blind row is never reviewed by moving on: that would submit the opinion, which is final.
    if (byHand && !blind && !cursor.picked.size && position === cursor.current?.position)
      this.#reviewOnLeave = position;
    const changedRows = new Set(step.map(({ row }) => row.position));
    if (rows.length > 1) this.notice.send(`Changed ${pluralize(changedRows.size, "row")}.`);
    else if (cursor.picked.has(position) && position !== cursor.position)
      this.notice.send(`Changed row ${position + 1}, which is picked.`);
  }

  /** Skip an edit that changes nothing or is not allowed. @param {Row} row @param {Edit} edit */
  #shouldSend(row, edit) {
    if (row.blind && "verdict" in edit)
      return this.notice.send("A second opinion is about categories only.");
    if (rules.isApplied(row, edit)) return false;
    if ("category" in edit && row.ruled.includes(edit.category))
      return this.notice.send("That is filled in by a rule.");
    return true;
  }

  /**
   * Call `action` with these rows: synchronously if they are loaded, so that a tick shows at once.
   * @param {number[]} positions
   * @param {(rows: Row[]) => void} action
   * @returns {void | Promise<void>}
   */
  withRows(positions, action) {
    const { store } = this.#state;
    if (positions.length > MAX_EDITS) return this.#warnTooMany();
    if (!positions.length) return;
    const act = () => action(store.loadedRows(positions));
    return store.has(positions) ? act() : store.load(positions).then(act);
  }

  /**
   * Load these rows and edit them, without reviewing any.
   * @param {number[]} positions
   * @param {(row: Row, index: number) => Edit[]} editsFor
   */
  editInBulk(positions, editsFor) {
    return this.withRows(positions, (rows) => this.edit(rows, editsFor, false));
  }

  /** @param {(rows: Row[]) => void} action */
  withSelection(action) {
    return this.withRows(this.#state.cursor.selectedPositions, action);
  }

  /** Tick the cells, or clear them if all are ticked. @param {Column[]} columns @param {number[]} [positions] */
  toggle(columns, positions = this.#state.cursor.selectedPositions) {
    const tickable = columns.filter((column) => column.category || column.kind === "verdict");
    return this.withRows(positions, (rows) => {
      if (!tickable.length) return;
      const all = rows.every((row) => tickable.every((column) => rules.isTicked(row, column)));
      if (all && rows.length === 1 && this.#justTickedByAnother(rows[0], tickable)) {
        return this.notice.send("A teammate has just ticked that. Press again to clear it.");
      }
      this.edit(rows, (row) => tickable.flatMap((column) => rules.cellEdits(row, column, !all)));
    });
  }

  /** @param {Column[]} columns @param {boolean} value */
  set(columns, value) {
    return this.withSelection((rows) =>
      this.edit(rows, (row) => columns.flatMap((column) => rules.cellEdits(row, column, value))),
    );
  }

  /** Clear the selected cells, including the user's own comments. */
  clear() {
    const { cursor, store } = this.#state;
    const columns = cursor.selectedColumns;
    /** @param {Row} row @returns {Edit[]} */
    const withdrawals = ({ example, comments }) =>
      comments
        .filter(({ author }) => author === store.user)
        .map(({ id }) => ({ example, comment: "", comment_id: id }));
    return this.withSelection((rows) =>
      this.edit(rows, (row) =>
        columns.flatMap((column) =>
          column.kind === "comments" ? withdrawals(row) : rules.cellEdits(row, column, false),
        ),
      ),
    );
  }

  /** @param {Row} row @param {string} text @param {{id?: string, reply_to?: string | null}} [target] */
  comment(row, text, { id = randomId(), reply_to = null } = {}) {
    this.edit([row], ({ example }) => [{ example, comment: text, comment_id: id, reply_to }]);
  }

  /** Review a row, with any edits that go with that. @param {Row} row @param {Edit[]} extraEdits */
  finish(row, extraEdits) {
    this.edit([row], () => [...this.#reviewEdits(row), ...extraEdits], false);
    this.#reviewOnLeave = null;
  }

  /**
   * Set the selected rows' verdict, or clear it if all have it.
   * @param {Verdict} verdict
   * @param {string | null} [corrected_label]
   */
  setVerdict(verdict, corrected_label = null) {
    return this.withSelection((rows) => {
      const clears = verdict === "ambiguous" && rows.every((row) => row.verdict === verdict);
      const others = rows.filter((row) => row.label !== corrected_label);
      const change = { verdict: clears ? null : verdict, corrected_label };
      this.edit(others, ({ example }) => [{ example, ...change }]);
    });
  }

  toggleReviewed() {
    return this.withSelection((rows) => {
      if (rows.some((row) => row.blind))
        return this.notice.send("Give second opinions one at a time, with Enter.");
      const all = rows.every((row) => row.reviewed);
      this.#reviewOnLeave = null;
      /** @param {Row} row */
      const unreview = ({ example }) => [{ example, reviewed: false }];
      this.edit(rows, all ? unreview : (row) => this.#reviewEdits(row), false);
    });
  }

  undo() {
    this.#reverse(this.#undoStack, this.#redoStack, "undo");
  }

  redo() {
    this.#reverse(this.#redoStack, this.#undoStack, "redo");
  }

  /** @param {Step[]} from @param {Step[]} to @param {string} verb */
  #reverse(from, to, verb) {
    const { store, rowList, cursor } = this.#state;
    const step = from.pop();
    if (!step) return this.notice.send(`There is nothing to ${verb}.`);
    /** @param {Row} row */
    const isStillOwed = ({ position }) => store.owed.has(position) && !store.isReviewed(position);
    if (step.some(({ row }) => row.blind && !isStillOwed(row))) {
      from.length = 0;
      return this.notice.send("An opinion that has been given or withdrawn cannot be changed.");
    }
    // A cell that a teammate has changed since is left alone.
    const reversed = step
      .filter(({ row, edit }) => this.#isUnchanged(store.row(row.position) ?? row, edit))
      .map(({ row, edit, undo }) => ({ row, edit: undo, undo: edit }));
    this.#reviewOnLeave = null;
    if (reversed.length < step.length)
      this.notice.send("Some of that has been changed since, and stays as it is now.");
    if (!reversed.length) return;
    this.#send(reversed);
    to.push(reversed);
    const index = rowList.indexOf(reversed[0].row.position);
    if (index >= 0 && !cursor.selectsRow(index)) cursor.moveTo({ row: index });
  }

  /** Whether the row still holds what the user's edit put there. @param {Row} row @param {Edit} edit */
  #isUnchanged(row, edit) {
    const { verdictAuthors, user } = this.#state.store;
    // The server normalises a typed label, so its text alone cannot tell.
    const hasLabel = "verdict" in edit && edit.corrected_label && row.corrected_label;
    return rules.isApplied(row, edit) || (hasLabel && verdictAuthors.get(row.example) === user);
  }

  /** @param {Row} row @returns {Edit[]} */
  #reviewEdits({ example }) {
    const covers = this.#state.columns.categories.map((category) => category.id);
    return [{ example, reviewed: true, covers }];
  }

  /**
   * When two people tick the same cell at once, the second key press must not clear it.
   * @param {Row} row
   * @param {Column[]} columns
   */
  #justTickedByAnother(row, columns) {
    const seen = this.#rowOnArrival;
    if (seen?.position !== row.position) return false;
    const newlyTicked = columns.filter((column) => !rules.isTicked(seen, column));
    for (const edit of newlyTicked.flatMap((column) => rules.cellEdits(seen, column, true)))
      this.#trackOwnEdit(edit);
    return newlyTicked.length > 0;
  }

  /** @param {Edit} edit */
  #trackOwnEdit(edit) {
    if (this.#rowOnArrival?.example === edit.example)
      this.#rowOnArrival = rules.applyEdit(this.#rowOnArrival, edit, "");
  }

  /** @param {Step} step */
  #send(step) {
    for (const { edit } of step) this.#trackOwnEdit(edit);
    this.#state.outbox.add(step.map(({ row, edit }) => ({ ...edit, blind: row.blind })));
  }

  #warnTooMany() {
    this.notice.send(`That is more than ${count(MAX_EDITS)} cells. Select fewer.`);
  }
}
