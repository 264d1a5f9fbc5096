/** The sheet and its rows by position: the server's data, with the user's unsaved edits applied. */

import { api } from "../../api.js";
import { applyEdit, withGroupCleared } from "./edit-rules.js";
import { Signal } from "./signal.js";

const ROWS_PER_REQUEST = 200;

export class Store {
  rowsChanged = new Signal();
  sheetChanged = new Signal();
  reportChanged = new Signal();

  /** @type {SheetReport | null} */
  report = null;

  /** @type {Map<string, string | null>} who last set each example's verdict, as the feed said */
  verdictAuthors = new Map();

  /** @type {Map<number, Row>} */
  #rows = new Map();
  /** @type {Map<number, Marks>} the newest marks, which may arrive before their row */
  #marks = new Map();
  /** @type {Map<number, Promise<void>>} */
  #loading = new Map();
  #reviewedAtStart;
  #outbox;

  /** @param {PageData} start @param {State["outbox"]} outbox */
  constructor(start, outbox) {
    this.sheet = start.sheet;
    this.against = start.against;
    /** The positions on which the user owes a second opinion. */
    this.owed = new Set(start.blind);
    /** The id of another sheet on which they owe second opinions. */
    this.owedElsewhere = start.owed_elsewhere;
    this.user = start.user;
    this.role = start.role;
    this.storage = start.storage;
    this.path = `sheets/${start.sheet.id}/`;
    this.#reviewedAtStart = new Set(start.reviewed);
    this.#outbox = outbox;
    outbox.changed.on(() => this.rowsChanged.send());
  }

  get canEdit() {
    return this.role !== "viewer";
  }

  get owesOpinions() {
    return this.owed.size > 0 || this.owedElsewhere !== null;
  }

  get readOnlyReason() {
    return this.sheet.sign_off
      ? "The sheet is signed off, so it cannot be edited."
      : "You are a viewer here, so you cannot edit.";
  }

  /** @param {number} position */
  row(position) {
    const row = this.#rows.get(position);
    if (!row) return undefined;
    /** @type {Row} */
    let marked = { ...row, ...this.#marks.get(position) };
    for (const edit of this.#outbox.pendingEdits(row.example)) {
      // The server keeps one category of a group ticked, except in a second opinion.
      const edits = marked.blind ? [edit] : withGroupCleared(marked, [edit], this.sheet.categories);
      for (const part of edits) marked = applyEdit(marked, part, this.user);
    }
    return marked;
  }

  /** @param {number[]} positions */
  loadedRows(positions) {
    return positions.flatMap((position) => this.row(position) ?? []);
  }

  /** @param {number} position */
  isReviewed(position) {
    const marks = this.row(position) ?? this.#marks.get(position);
    return marks ? marks.reviewed : this.#reviewedAtStart.has(position);
  }

  /** Someone who gave a second opinion on a row does not also review it. @param {number} position */
  needsMyReview(position) {
    const { opinions = [], blind = false } = this.#marks.get(position) ?? {};
    if (blind && !this.owed.has(position)) return false;
    return !this.isReviewed(position) && !opinions.some(({ author }) => author === this.user);
  }

  /** @param {number[]} positions */
  has(positions) {
    return positions.every((position) => this.#rows.has(position));
  }

  /** @param {number[]} positions */
  async load(positions) {
    const missing = positions.filter(
      (position) => !this.#rows.has(position) && !this.#loading.has(position),
    );
    for (let start = 0; start < missing.length; start += ROWS_PER_REQUEST) {
      const chunk = missing.slice(start, start + ROWS_PER_REQUEST);
      const request = this.#fetch(chunk);
      for (const position of chunk) this.#loading.set(position, request);
    }
    await Promise.all(positions.map((position) => this.#loading.get(position)));
  }

  /** @param {Marks[]} changed */
  updateMarks(changed) {
    let anyRevealed = false;
    for (const marks of changed) {
      const knownRevision = this.#marks.get(marks.position)?.revision ?? -1;
      if (marks.revision < knownRevision) continue;
      anyRevealed ||= !marks.blind && this.#isOwedElsewhere(this.#marks.get(marks.position));
      this.#marks.set(marks.position, marks);
      if (this.#isOwedElsewhere(marks)) this.owedElsewhere = marks.owed_on;
      if (marks.owed_on === this.sheet.id) this.owed.add(marks.position);
      else this.owed.delete(marks.position);
    }
    if (anyRevealed && ![...this.#marks.values()].some((marks) => this.#isOwedElsewhere(marks)))
      this.owedElsewhere = null;
    this.rowsChanged.send();
  }

  /** @param {Partial<Sheet>} changes */
  updateSheet(changes) {
    this.sheet = { ...this.sheet, ...changes };
    this.sheetChanged.send();
  }

  /** @param {SheetReport | null} report */
  setReport(report) {
    this.report = report;
    this.reportChanged.send();
  }

  /** @param {Marks | undefined} marks */
  #isOwedElsewhere(marks) {
    return marks?.blind === true && marks.owed_on !== this.sheet.id;
  }

  /** @param {number[]} positions */
  async #fetch(positions) {
    try {
      const against = this.against ? `&against=${this.against.id}` : "";
      /** @type {Row[]} */
      const rows = (await api(`${this.path}rows/?positions=${positions}${against}`)).results;
      for (const row of rows) this.#rows.set(row.position, row);
      this.updateMarks(rows);
    } finally {
      for (const position of positions) this.#loading.delete(position);
    }
  }
}
