/** What people do to rows, turned into edits, with undo and redo of one's own. */

import { count, counted } from "../../format.js";
import { agreeOn, applyEdit, isMislabeled, restoring } from "./edit-rules.js";
import { randomId } from "./outbox.js";
import { Signal } from "./signal.js";

/** @typedef {{position: number, edit: Edit, undo: Edit, blind: boolean}[]} Step */

const MAX_EDITS = 10_000;

export class Editing {
  /** @type {Signal<string>} */
  said = new Signal();

  /** @type {Step[]} */
  #done = [];
  /** @type {Step[]} */
  #undone = [];
  /** @type {number | null} the row just edited by hand, which moving on marks as reviewed */
  #touched = null;
  /** @type {Row | undefined} the current row as it was on arrival, plus one's own edits */
  #seen;
  #state;

  /** @param {Pick<State, "store" | "outbox" | "view" | "columns" | "cursor">} state */
  constructor(state) {
    this.#state = state;
    const { cursor, view, store } = state;
    cursor.changed.on(() => {
      if (cursor.current?.position !== this.#seen?.position) this.#seen = cursor.current;
      const left = this.#touched;
      if (left === null || (view.length && left === view.positionAt(cursor.row))) return;
      this.#touched = null;
      const row = store.row(left);
      // It may have turned blind since it was edited, and a review would then give an opinion.
      if (row && !row.blind) this.edit([row], () => this.#review(row), false);
    });
  }

  /**
   * Apply what `editsFor` gives for each row, as one step to undo.
   * @param {Row[]} rows
   * @param {(row: Row, index: number) => Edit[]} editsFor
   * @param {boolean} [byHand] false for a bulk edit, which reviews nothing
   */
  edit(rows, editsFor, byHand = rows.length === 1) {
    const { store, cursor, view } = this.#state;
    if (!store.canEdit) return this.said.send(store.whyReadOnly);
    if (rows.some((row) => row.blind && row.owed_on !== store.sheet.id)) {
      return this.said.send(
        "You owe a second opinion on that example on another sheet. Give it there first.",
      );
    }
    if (view.filter.get("blind") === "true" && rows.some((row) => !row.blind || row.reviewed)) {
      return this.said.send(
        "You no longer owe an opinion on that row. Clear the filter to change the sheet's own tags.",
      );
    }
    const step = rows.flatMap((row, index) =>
      withRivalsCleared(row, editsFor(row, index), store.sheet.categories)
        .filter(
          (edit) =>
            !(row.blind && "verdict" in edit) ||
            this.said.send("A second opinion is about categories only."),
        )
        .filter((edit) => !agreeOn(row, applyEdit(row, edit, store.user), edit))
        .filter(
          (edit) =>
            !("category" in edit && row.ruled.includes(edit.category)) ||
            this.said.send("That is filled in by a rule."),
        )
        .map((edit) => ({
          position: row.position,
          edit,
          undo: restoring(row, edit),
          blind: row.blind,
        })),
    );
    if (step.length > MAX_EDITS) return this.#tooMany();
    if (!step.length) return;
    this.#send(step.map(({ edit, blind }) => ({ ...edit, blind })));
    this.#done.push(step);
    if (step.some(({ position }) => cursor.picked.has(position))) cursor.picksUsed = true;
    this.#undone = [];
    // Only Enter gives an opinion, since that is final.
    if (
      byHand &&
      !rows[0].blind &&
      !cursor.picked.size &&
      rows[0].position === cursor.current?.position
    )
      this.#touched = rows[0].position;
    if (rows.length > 1) this.said.send(`Changed ${counted(rowsIn(step), "row")}.`);
    else if (cursor.picked.has(rows[0].position) && rows[0].position !== cursor.position)
      this.said.send(`Changed row ${rows[0].position + 1}, which is picked.`);
  }

  /**
   * At once if the rows are here, so that a tick shows in the same frame as its key.
   * @param {number[]} positions
   * @param {(rows: Row[]) => void} action
   * @returns {void | Promise<void>}
   */
  withRows(positions, action) {
    const { store } = this.#state;
    if (positions.length > MAX_EDITS) return this.#tooMany();
    if (!positions.length) return;
    const act = () => action(positions.flatMap((position) => store.row(position) ?? []));
    return store.has(positions) ? act() : store.load(positions).then(act);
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
      const all = rows.every((row) => tickable.every((column) => isTicked(row, column)));
      if (all && rows.length === 1 && this.#justTickedByAnother(rows[0], tickable)) {
        return this.said.send("A teammate has just ticked that. Press again to clear it.");
      }
      this.edit(rows, (row) => tickable.flatMap((column) => setting(row, column, !all)));
    });
  }

  /** @param {Column[]} columns @param {boolean} value */
  set(columns, value) {
    return this.withSelection((rows) =>
      this.edit(rows, (row) => columns.flatMap((column) => setting(row, column, value))),
    );
  }

  /** Clear the selected cells, with one's own comments in them. */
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
          column.kind === "comments" ? withdrawals(row) : setting(row, column, false),
        ),
      ),
    );
  }

  /** @param {Row} row @param {string} text @param {{id?: string, reply_to?: string | null}} [about] */
  comment(row, text, { id = randomId(), reply_to = null } = {}) {
    this.edit([row], ({ example }) => [{ example, comment: text, comment_id: id, reply_to }]);
  }

  /** Review a row, with any edits that go with that. @param {Row} row @param {Edit[]} more */
  finish(row, more) {
    this.edit([row], () => [...this.#review(row), ...more], false);
    this.#touched = null;
  }

  /** Set the selected rows' verdict, or clear it if all have it. @param {Verdict} verdict @param {string | null} [corrected_label] */
  judge(verdict, corrected_label = null) {
    return this.withSelection((rows) => {
      const again = verdict === "ambiguous" && rows.every((row) => row.verdict === verdict);
      const fitting = rows.filter((row) => row.label !== corrected_label);
      this.edit(fitting, ({ example }) => [
        { example, verdict: again ? null : verdict, corrected_label },
      ]);
    });
  }

  toggleReviewed() {
    return this.withSelection((rows) => {
      if (rows.some((row) => row.blind))
        return this.said.send("Give second opinions one at a time, with Enter.");
      const all = rows.every((row) => row.reviewed);
      this.#touched = null;
      this.edit(
        rows,
        (row) => (all ? [{ example: row.example, reviewed: false }] : this.#review(row)),
        false,
      );
    });
  }

  undo() {
    this.#reverse(this.#done, this.#undone, "undo");
  }

  redo() {
    this.#reverse(this.#undone, this.#done, "redo");
  }

  /** @param {Step[]} from @param {Step[]} to @param {string} verb */
  #reverse(from, to, verb) {
    const { store, view, cursor } = this.#state;
    const step = from.pop();
    if (!step) return this.said.send(`There is nothing to ${verb}.`);
    if (
      step.some(
        ({ position, blind }) => blind && (!store.owed.has(position) || store.isReviewed(position)),
      )
    ) {
      from.length = 0;
      return this.said.send("An opinion that has been given or withdrawn cannot be changed.");
    }
    // What a teammate has changed since is theirs, and stays.
    const mine = step.filter(({ position, edit }) => {
      const row = store.row(position);
      return row && agreeOn(row, applyEdit(row, edit, store.user), edit);
    });
    this.#touched = null;
    if (mine.length < step.length)
      this.said.send("Some of that has been changed since, and stays as it is now.");
    if (!mine.length) return;
    this.#send(mine.map(({ undo, blind }) => ({ ...undo, blind })));
    to.push(mine.map((each) => ({ ...each, edit: each.undo, undo: each.edit })));
    const index = view.indexOf(mine[0].position);
    if (index >= 0 && !cursor.selectsRow(index)) cursor.moveTo({ row: index });
  }

  /** @param {Row} row @returns {Edit[]} */
  #review({ example }) {
    const covers = this.#state.columns.categories.map((category) => category.id);
    return [{ example, reviewed: true, covers }];
  }

  /**
   * Two people who agree press the same key, and the second must not undo the first.
   * @param {Row} row
   * @param {Column[]} columns
   */
  #justTickedByAnother(row, columns) {
    const seen = this.#seen;
    if (seen?.position !== row.position) return false;
    const fresh = columns.filter((column) => !isTicked(seen, column));
    for (const edit of fresh.flatMap((column) => setting(seen, column, true))) this.#noteOwn(edit);
    return fresh.length > 0;
  }

  /** @param {Edit} edit */
  #noteOwn(edit) {
    if (this.#seen?.example === edit.example) this.#seen = applyEdit(this.#seen, edit, "");
  }

  /** @param {Edit[]} edits */
  #send(edits) {
    for (const edit of edits) this.#noteOwn(edit);
    this.#state.outbox.add(edits);
  }

  #tooMany() {
    this.said.send(`That is more than ${count(MAX_EDITS)} cells. Select fewer.`);
  }
}

/** @param {Marks} row @param {Column} column */
export const isTicked = (row, { category }) =>
  category ? row.tags.includes(category.id) : isMislabeled(row);

/** The edits that tick or clear one cell. @param {Marks} row @param {Column} column @param {boolean} value @returns {Edit[]} */
export function setting(row, column, value) {
  const { example } = row;
  if (column.category) {
    // On a row that nobody has reviewed, clearing a tick is not yet a "no".
    return [
      { example, category: column.category.id, value: value || (row.reviewed ? false : null) },
    ];
  }
  if (column.kind !== "verdict" || (value && isMislabeled(row))) return [];
  return [{ example, verdict: value ? "mislabeled" : null, corrected_label: null }];
}

/**
 * Choosing a stage clears the one chosen before, in the same step to undo.
 * @param {Row} row
 * @param {Edit[]} edits
 * @param {Category[]} categories
 */
function withRivalsCleared({ example, tags }, edits, categories) {
  return edits.flatMap((edit) => {
    const chosen = categories.find(
      ({ id }) => "category" in edit && edit.value && edit.category === id,
    );
    const rivals = categories.filter(
      (other) =>
        chosen?.group &&
        other.group === chosen.group &&
        other !== chosen &&
        tags.includes(other.id),
    );
    return [...rivals.map(({ id }) => ({ example, category: id, value: false })), edit];
  });
}

/** @param {Step} step */
const rowsIn = (step) => new Set(step.map(({ position }) => position)).size;
