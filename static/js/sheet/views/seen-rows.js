/** Report the rows whose marks the user has seen, so that no second opinion is asked on those. */

import { byId } from "../../dom.js";

const CHECK_EVERY_MS = 200;

/** @param {Row} row */
const showsMarks = (row) =>
  !row.blind &&
  (row.reviewed ||
    row.verdict !== null ||
    row.comments.length > 0 ||
    row.tags.some((id) => !row.ruled.includes(id)));

/** @param {State} state */
export function reportSeenRows({ store, rowList, cursor, team, outbox }) {
  /** @type {Set<number>} */
  const reported = new Set();
  /** @param {Row | undefined} row @returns {row is Row} */
  const needsReport = (row) => row !== undefined && !reported.has(row.position) && showsMarks(row);
  /** @param {(Row | undefined)[]} rows */
  const report = (rows) => {
    const positions = [...new Set(rows.filter(needsReport).map((row) => row.position))];
    for (const position of positions) reported.add(position);
    if (positions.length) team.reportSeen(positions);
  };
  // The server knows from the edit itself that someone has seen a row which they changed.
  outbox.changed.on(() => {
    const row = cursor.current;
    if (row && !row.blind && outbox.pendingEdits(row.example).length) reported.add(row.position);
  });
  /** @param {Element} element a tile, or a row of the grid */
  const rowOf = (element) =>
    element.hasAttribute("row-index")
      ? rowList.rowAt(Number(element.getAttribute("row-index")))
      : store.row(Number(element.getAttribute("data-position")));

  // The grid and the gallery also draw rows just out of sight, which the observer leaves out.
  const observer = new IntersectionObserver((entries) => {
    observer.disconnect();
    report(entries.filter((entry) => entry.isIntersecting).map((entry) => rowOf(entry.target)));
  });
  const checkScreen = () => {
    if (document.hidden) return;
    report([cursor.current]);
    for (const element of byId("stage").querySelectorAll("[row-index], .tile[data-position]"))
      if (needsReport(rowOf(element))) observer.observe(element);
  };
  setInterval(checkScreen, CHECK_EVERY_MS);
  checkScreen();
}
