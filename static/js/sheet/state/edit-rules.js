/** What an edit does to a row's marks, and what undoes it. The server applies the same rules. */

/** @param {Marks} marks */
export const isMislabeled = ({ verdict }) =>
  verdict === "mislabeled" || verdict === "no_class_fits";

/**
 * A row reviewed before the category existed is unknown for it until someone answers.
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
    /** @param {number[]} ids @param {boolean} member */
    const having = (ids, member) =>
      ids.filter((id) => id !== edit.category).concat(member ? [edit.category] : []);
    const tags = having(marks.tags, edit.value === true);
    return { ...marks, tags, cleared: having(marks.cleared, edit.value === false) };
  }
  if ("verdict" in edit) {
    return { ...marks, verdict: edit.verdict, corrected_label: edit.corrected_label };
  }
  if ("comment" in edit) {
    const { comment_id: id, comment: text, reply_to = null } = edit;
    const comments = marks.comments.some((each) => each.id === id)
      ? marks.comments.map((each) => (each.id === id ? { ...each, text } : each))
      : [...marks.comments, { id, author, text, reply_to }];
    return { ...marks, comments: comments.filter((each) => each.text) };
  }
  if ("settled" in edit) return { ...marks, disputed: !edit.settled && marks.opinions.length > 1 };
  const covers = edit.undo ? null : (marks.covers ?? edit.covers ?? null);
  return { ...marks, reviewed: edit.reviewed, covers };
}

/**
 * The edit that sets what `edit` is about to its value in `marks`.
 * @param {Marks} marks
 * @param {Edit} edit
 * @returns {Edit}
 */
export function restoring(marks, edit) {
  const { example } = edit;
  if ("category" in edit) {
    const { category } = edit;
    const no = marks.cleared.includes(category) ? false : null;
    return { example, category, value: marks.tags.includes(category) || no };
  }
  if ("verdict" in edit) {
    return { example, verdict: marks.verdict, corrected_label: marks.corrected_label };
  }
  if ("comment" in edit) {
    const old = marks.comments.find((each) => each.id === edit.comment_id);
    const reply_to = old?.reply_to ?? null;
    return { example, comment_id: edit.comment_id, comment: old?.text ?? "", reply_to };
  }
  if ("settled" in edit) return { example, settled: !marks.disputed };
  return marks.reviewed
    ? { example, reviewed: true, covers: marks.covers }
    : { example, reviewed: false, undo: marks.covers === null };
}

/** @param {Marks} one @param {Marks} other @param {Edit} edit */
export const agreeOn = (one, other, edit) =>
  JSON.stringify(restoring(one, edit)) === JSON.stringify(restoring(other, edit));
