/** Cells as text, for copy, paste and fill down. All three use the same text, so they agree. */

import { pluralize, toText } from "../../format.js";
import { randomId } from "./outbox.js";

const YES = ["1", "x", "✓", "✔", "y", "yes", "true"];
const NO = ["0", "n", "no", "false"];
const VERDICTS = /** @type {const} */ (["ok", "mislabeled", "no_class_fits", "ambiguous"]);

/** @param {Row} row @param {Column} column */
export function cellText(row, column) {
  if (column.category) {
    const { id } = column.category;
    const no = row.cleared.includes(id) || (row.reviewed && row.covers?.includes(id));
    return row.tags.includes(id) ? "1" : no ? "0" : "";
  }
  if (column.kind === "number") return row.example;
  if (column.kind === "label" || column.kind === "prediction") return row[column.kind];
  if (column.kind === "comments") return row.comments.map((comment) => comment.text).join("\n");
  if (column.kind === "verdict")
    return [row.verdict, row.corrected_label].filter(Boolean).join(": ");
  return toText(row.inputs[column.id.replace("inputs.", "")]);
}

/** @param {Row} row @param {Column} column @param {string} pasted @returns {Edit[]} */
function editsFromText(row, column, pasted) {
  const { example } = row;
  const word = pasted.trim().toLowerCase();
  if (pasted.trim() === cellText(row, column).trim()) return [];
  const place = `row ${row.position + 1}, “${column.title}”`;
  if (column.category) {
    if (word && ![...YES, ...NO].includes(word))
      throw new Error(`“${pasted}” is no yes or no (${place}). Nothing was pasted.`);
    return [{ example, category: column.category.id, value: word ? YES.includes(word) : null }];
  }
  if (column.kind === "verdict") {
    const [, name = "", corrected] = /^([^:]*)(?::(.*))?$/s.exec(pasted) ?? [];
    const verdict = YES.includes(word)
      ? "mislabeled"
      : VERDICTS.find((known) => known === name.trim().toLowerCase().replaceAll(" ", "_"));
    if (word && !verdict && !NO.includes(word))
      throw new Error(`“${pasted}” is no verdict (${place}). Nothing was pasted.`);
    const newLabel =
      verdict === "mislabeled" && corrected?.trim() !== row.label && corrected?.trim();
    return [{ example, verdict: verdict ?? null, corrected_label: newLabel || null }];
  }
  if (column.kind === "number" && word) {
    throw new Error(
      `Row ${row.position + 1} is “${example}”, not “${pasted}”. Sort the rows as they were when copied.`,
    );
  }
  const comment = pasted.trim();
  const isNew = comment && !row.comments.some((old) => old.text === comment);
  return column.kind === "comments" && isNew ? [{ example, comment, comment_id: randomId() }] : [];
}

/** @param {Column} column */
const isEditable = ({ kind }) => ["category", "verdict", "comments"].includes(kind);

/** @param {State} state @param {string[][]} block */
export function paste({ cursor, columns, rowList, editing }, block) {
  const width = Math.max(...block.map((cells) => cells.length));
  const { top, left } = cursor.range;
  // The block repeats down a selection whose height is a multiple of its own. One cell fills it.
  const repeats = cursor.selectedCount % block.length === 0;
  const positions = repeats
    ? cursor.selectedPositions
    : rowList.positionsIn(top, top + block.length - 1);
  const targets =
    block.length === 1 && width === 1
      ? cursor.selectedColumns
      : columns.shown.slice(left, left + width);
  if (positions.length < block.length)
    throw new Error(
      `${pluralize(block.length, "row")} do not fit below this one. Nothing was pasted.`,
    );
  if (targets.length < width)
    throw new Error(`${width} columns do not fit from this one on. Nothing was pasted.`);
  if (!targets.some(isEditable))
    throw new Error("Only categories, Mislabeled and Comments can be changed.");
  return editing.editInBulk(positions, (row, index) => {
    const cells = block[index % block.length];
    return targets.flatMap((column, offset) =>
      editsFromText(row, column, cells[offset % width] ?? ""),
    );
  });
}

/** Copy the selection's top row to the rest; with one row selected, the row above to it. @param {State} state */
export function fillDown({ cursor, rowList, editing }) {
  const { top } = cursor.range;
  const columns = cursor.selectedColumns.filter(isEditable);
  const positions =
    cursor.selectedCount > 1 ? cursor.selectedPositions : rowList.positionsIn(top - 1, top);
  return editing.withRows(positions, ([source, ...rows]) =>
    editing.edit(
      rows,
      (row) => columns.flatMap((column) => editsFromText(row, column, cellText(source, column))),
      false,
    ),
  );
}
