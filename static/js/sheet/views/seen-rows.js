/** Tell the server whose marks have been on screen: nobody is asked for a blind opinion on those. */

import { byId } from "../../dom.js";

const LOOK_EVERY_MS = 200;

/** @param {Row} row */
const showsMarks = (row) =>
  !row.blind &&
  (row.reviewed ||
    row.verdict !== null ||
    row.comments.length > 0 ||
    row.tags.some((id) => !row.ruled.includes(id)));

/** @param {State} state */
export function reportSightings({ store, view, cursor, team, outbox }) {
  /** @type {Set<number>} */
  const reported = new Set();
  /** @param {Row | undefined} row @returns {row is Row} */
  const isNews = (row) => row !== undefined && !reported.has(row.position) && showsMarks(row);
  /** @param {(Row | undefined)[]} rows */
  const report = (rows) => {
    const positions = [...new Set(rows.filter(isNews).map((row) => row.position))];
    for (const position of positions) reported.add(position);
    if (positions.length) team.noteShown(positions);
  };
  // The server knows from the edit itself that someone has seen a row which they changed.
  outbox.changed.on(() => {
    const row = cursor.current;
    if (row && !row.blind && outbox.editsOf(row.example).length) reported.add(row.position);
  });
  /** @param {Element} drawn a tile, or a row of the grid */
  const rowOf = (drawn) =>
    drawn.hasAttribute("row-index")
      ? view.rowAt(Number(drawn.getAttribute("row-index")))
      : store.row(Number(drawn.getAttribute("data-position")));

  // The grid and the gallery also draw rows just out of sight, which the observer leaves out.
  const observer = new IntersectionObserver((entries) => {
    observer.disconnect();
    report(entries.filter((each) => each.isIntersecting).map((each) => rowOf(each.target)));
  });
  const look = () => {
    if (document.hidden) return;
    report([cursor.current]);
    for (const drawn of byId("stage").querySelectorAll("[row-index], .tile[data-position]"))
      if (isNews(rowOf(drawn))) observer.observe(drawn);
  };
  setInterval(look, LOOK_EVERY_MS);
  look();
}
