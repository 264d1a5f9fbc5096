/** How an edit changes a row's marks, and which edit undoes it. The server has the same rules. */

/** @param {Marks} marks */
export const isMislabeled = ({ verdict }) =>
  verdict === "mislabeled" || verdict === "no_class_fits";

/**
 * Whether the row was reviewed before the category existed, and has not been rechecked for it.
 * @param {Marks} marks
 * @param {number} category
 */
export const isUnknown = (marks, category) =>
  marks.reviewed &&
  ![marks.tags, marks.cleared, marks.covers].some((ids) => ids?.includes(category));

/**
 * @template {Marks} Marked
 * @param {Marked} marks
 * @param {Edit} edit
 * @param {string} author
 * @returns {Marked}
 */
export function applyEdit(marks, edit, author) {
  if ("category" in edit) {
    /** @param {number[]} ids @param {boolean} isMember */
    const withMembership = (ids, isMember) =>
      ids.filter((id) => id !== edit.category).concat(isMember ? [edit.category] : []);
    const tags = withMembership(marks.tags, edit.value === true);
    // A second opinion stores only its ticks.
    const cleared = withMembership(marks.cleared, edit.value === false && !marks.blind);
    return { ...marks, tags, cleared };
  }
  if ("verdict" in edit) {
    return { ...marks, verdict: edit.verdict, corrected_label: edit.corrected_label };
  }
  if ("comment" in edit) {
    const { comment_id: id, comment: text, reply_to = null } = edit;
    const comments = marks.comments.some((old) => old.id === id)
      ? marks.comments.map((old) => (old.id === id ? { ...old, text } : old))
      : [...marks.comments, { id, author, text, reply_to }];
    return { ...marks, comments: comments.filter((comment) => comment.text) };
  }
  if ("settled" in edit) return { ...marks, disputed: !edit.settled && marks.opinions.length > 1 };
  const covers = edit.undo ? null : (marks.covers ?? edit.covers ?? null);
  const carried_from = edit.reviewed === marks.reviewed ? marks.carried_from : null;
  return { ...marks, reviewed: edit.reviewed, covers, carried_from };
}

/**
 * The edit that undoes `edit`, given the marks from before it.
 * @param {Marks} marks
 * @param {Edit} edit
 * @returns {Edit}
 */
export function inverseEdit(marks, edit) {
  const { example } = edit;
  if ("category" in edit) {
    const { category } = edit;
    const unticked = marks.cleared.includes(category) ? false : null;
    return { example, category, value: marks.tags.includes(category) || unticked };
  }
  if ("verdict" in edit) {
    return { example, verdict: marks.verdict, corrected_label: marks.corrected_label };
  }
  if ("comment" in edit) {
    const old = marks.comments.find((comment) => comment.id === edit.comment_id);
    const reply_to = old?.reply_to ?? null;
    return { example, comment_id: edit.comment_id, comment: old?.text ?? "", reply_to };
  }
  if ("settled" in edit) return { example, settled: !marks.disputed };
  return marks.reviewed
    ? { example, reviewed: true, covers: marks.covers }
    : { example, reviewed: false, undo: marks.covers === null };
}

/** Whether the edit would change nothing. @param {Marks} marks @param {Edit} edit */
export const isApplied = (marks, edit) =>
  JSON.stringify(inverseEdit(marks, edit)) ===
  JSON.stringify(inverseEdit(applyEdit(marks, edit, ""), edit));

/** @param {Marks} row @param {Column} column */
export const isTicked = (row, { category }) =>
  category ? row.tags.includes(category.id) : isMislabeled(row);

/**
 * The edits that tick or clear one cell.
 * @param {Marks} row
 * @param {Column} column
 * @param {boolean} value
 * @returns {Edit[]}
 */
export function cellEdits(row, column, value) {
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
 * Ticking a category of a group, such as a stage, first clears the others of that group.
 * @param {Row} row
 * @param {Edit[]} edits
 * @param {Category[]} categories
 */
export function withGroupCleared({ example, tags }, edits, categories) {
  return edits.flatMap((edit) => {
    const tickedId = "category" in edit && edit.value && edit.category;
    const group = categories.find(({ id }) => id === tickedId)?.group;
    const clears = categories
      .filter((other) => group && other.group === group && other.id !== tickedId)
      .filter(({ id }) => tags.includes(id))
      .map(({ id }) => ({ example, category: id, value: false }));
    return [...clears, edit];
  });
}
