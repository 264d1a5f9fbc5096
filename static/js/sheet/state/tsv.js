/** Tab-separated text, as Excel and Google Sheets put it on the clipboard. */

/** Quote a cell if needed, and keep a spreadsheet from running it as a formula. @param {string} cell */
function escapeCell(cell) {
  const formula = /^\s*[=+\-@]/.test(cell) && Number.isNaN(Number(cell));
  const safe = formula ? `'${cell}` : cell;
  return /[\t\r\n]|^"/.test(safe) ? `"${safe.replaceAll('"', '""')}"` : safe;
}

/** @param {string[][]} rows */
export function toTsv(rows) {
  const lines = rows.map((cells) => cells.map(escapeCell).join("\t"));
  // Readers drop one final line break, so an empty last line needs one after it.
  return lines.join("\n") + (lines.at(-1) ? "" : "\n");
}

/**
 * Excel ends every line with a break. Google Sheets puts breaks only between lines, so there a
 * final one means that the last cell is empty.
 * @param {DataTransfer} clipboard
 */
export function pastedCells(clipboard) {
  const text = clipboard.getData("text/plain").replace(/\r\n?/g, "\n");
  const html = clipboard.getData("text/html");
  const fromSheets = html.includes("<google-sheets-html-origin") && html.split("</tr>").length > 2;
  return fromTsv(fromSheets ? text : text.replace(/\n$/, ""));
}

/** @param {string} text */
function fromTsv(text) {
  /** @type {string[][]} */
  const rows = [[]];
  const cells = /(?:"((?:[^"]|"")*)"|([^\t\n]*))(\t|\n|$)/gy;
  for (const [, quoted, plain, end] of text.matchAll(cells)) {
    rows.at(-1)?.push((quoted?.replaceAll('""', '"') ?? plain).replace(/^'(?=\s*[=+\-@])/, ""));
    if (end === "") break;
    if (end === "\n") rows.push([]);
  }
  return rows;
}
