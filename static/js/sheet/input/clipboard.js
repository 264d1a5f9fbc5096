/** Copy, paste and fill down. All three pass cells as text, so they agree on what a cell holds. */

import { byId, isTyping } from "../../dom.js";
import { counted, text } from "../../format.js";
import { randomId } from "../state/outbox.js";
import { pastedCells, toTsv } from "../state/tsv.js";
import { attempt, toast } from "../views/messages.js";

const YES = ["1", "x", "✓", "✔", "y", "yes", "true"];
const NO = ["0", "n", "no", "false"];
const VERDICTS = /** @type {const} */ (["ok", "mislabeled", "no_class_fits", "ambiguous"]);

/** @param {Row} row @param {Column} column */
function cellText(row, column) {
  if (column.category) {
    const { id } = column.category;
    const no = row.cleared.includes(id) || (row.reviewed && row.covers?.includes(id));
    return row.tags.includes(id) ? "1" : no ? "0" : "";
  }
  const ours = {
    number: row.example,
    label: row.label,
    prediction: row.prediction,
    verdict: [row.verdict, row.corrected_label].filter(Boolean).join(": "),
    comments: row.comments.map((comment) => comment.text).join("\n"),
  };
  return (
    Object.entries(ours).find(([kind]) => kind === column.kind)?.[1] ??
    text(row.inputs[column.id.replace("inputs.", "")])
  );
}

/** @param {Row} row @param {Column} column @param {string} written @returns {Edit[]} */
function editsFor(row, column, written) {
  const { example } = row;
  const word = written.trim().toLowerCase();
  if (written.trim() === cellText(row, column).trim()) return [];
  const place = `row ${row.position + 1}, “${column.title}”`;
  if (column.category) {
    if (word && ![...YES, ...NO].includes(word))
      throw new Error(`“${written}” is no yes or no (${place}). Nothing was pasted.`);
    return [{ example, category: column.category.id, value: word ? YES.includes(word) : null }];
  }
  if (column.kind === "verdict") {
    const [, name = "", corrected] = /^([^:]*)(?::(.*))?$/s.exec(written) ?? [];
    const verdict = YES.includes(word)
      ? "mislabeled"
      : VERDICTS.find((each) => each === name.trim().toLowerCase().replaceAll(" ", "_"));
    if (word && !verdict && !NO.includes(word))
      throw new Error(`“${written}” is no verdict (${place}). Nothing was pasted.`);
    const right = verdict === "mislabeled" && corrected?.trim() !== row.label && corrected?.trim();
    return [{ example, verdict: verdict ?? null, corrected_label: right || null }];
  }
  if (column.kind === "number" && word) {
    throw new Error(
      `Row ${row.position + 1} is “${example}”, not “${written}”. Sort the rows as they were when copied.`,
    );
  }
  const isNew =
    column.kind === "comments" &&
    word &&
    !row.comments.some((each) => each.text === written.trim());
  return isNew ? [{ example, comment: written.trim(), comment_id: randomId() }] : [];
}

/** @param {Column} column */
const isEditable = ({ kind }) => ["category", "verdict", "comments"].includes(kind);

/** @param {State} state @param {string[][]} block */
function paste({ cursor, columns, view, editing }, block) {
  const width = Math.max(...block.map((cells) => cells.length));
  const { top, left } = cursor.range;
  // The block is repeated down a selection that it divides, and one cell across it too.
  const repeats = cursor.selectedCount % block.length === 0;
  const positions = repeats
    ? cursor.selectedPositions
    : view.positionsIn(top, top + block.length - 1);
  const targets =
    block.length === 1 && width === 1
      ? cursor.selectedColumns
      : columns.shown.slice(left, left + width);
  if (positions.length < block.length)
    throw new Error(
      `${counted(block.length, "row")} do not fit below this one. Nothing was pasted.`,
    );
  if (targets.length < width)
    throw new Error(`${width} columns do not fit from this one on. Nothing was pasted.`);
  if (!targets.some(isEditable))
    throw new Error("Only categories, Mislabeled and Comments can be changed.");
  /** @param {Row} row @param {number} index */
  const editsOf = (row, index) =>
    targets.flatMap((column, at) =>
      editsFor(row, column, block[index % block.length][at % width] ?? ""),
    );
  return editing.withRows(positions, (rows) => editing.edit(rows, editsOf, false));
}

/** Copy the selection's top row to the rest; with one row selected, the row above to it. @param {State} state */
export function fillDown({ cursor, view, editing }) {
  const { top } = cursor.range;
  const columns = cursor.selectedColumns.filter(isEditable);
  const positions =
    cursor.selectedCount > 1 ? cursor.selectedPositions : view.positionsIn(top - 1, top);
  return editing.withRows(positions, ([source, ...rows]) =>
    editing.edit(
      rows,
      (row) => columns.flatMap((column) => editsFor(row, column, cellText(source, column))),
      false,
    ),
  );
}

/** @param {State} state */
export function listenToClipboard(state) {
  const { cursor, store, editing } = state;
  const elsewhere = () => isTyping() || byId("grid").hidden;
  /** @param {ClipboardEvent} event */
  const copy = (event) => {
    if (elsewhere() || getSelection()?.toString()) return;
    event.preventDefault();
    const positions = cursor.selectedPositions;
    // The clipboard can be written only now, and not once missing rows have arrived.
    const loaded = store.has(positions);
    attempt(() =>
      editing.withRows(positions, (rows) => {
        if (!loaded) return toast("The rows are loaded now. Copy again.");
        const cells = rows.map((row) =>
          cursor.selectedColumns.map((column) => cellText(row, column)),
        );
        event.clipboardData?.setData("text/plain", toTsv(cells));
        toast(`Copied ${counted(rows.length, "row")}.`);
        if (event.type === "cut") editing.clear();
      }),
    );
  };
  document.addEventListener("copy", copy);
  document.addEventListener("cut", copy);
  document.addEventListener("paste", (event) => {
    if (elsewhere() || !event.clipboardData?.types.includes("text/plain")) return;
    event.preventDefault();
    const block = pastedCells(event.clipboardData);
    attempt(() => paste(state, block));
  });
}
