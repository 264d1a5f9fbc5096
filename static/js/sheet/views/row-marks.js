/** The side panel's account of a row: its tags, verdict, opinions and comments. */

import { button, make } from "../../dom.js";
import { showHistory } from "../dialogs/history.js";
import { field } from "./example.js";
import { attempt } from "./messages.js";

/** @typedef {{answer: (comment: RowComment) => void, change: (comment: RowComment) => void, promote: (comment: RowComment) => void}} CommentActions */

const VERDICT_WORDS = {
  ok: "",
  mislabeled: "Mislabeled",
  no_class_fits: "No class fits",
  ambiguous: "Ambiguous",
};

/** @param {Pick<Marks, "verdict" | "corrected_label">} marks */
export const verdictWords = ({ verdict, corrected_label }) =>
  corrected_label ? `Should be ${corrected_label}` : VERDICT_WORDS[verdict ?? "ok"];

/** @param {Marks} row @param {Pick<Sheet, "categories">} sheet */
export function tagChips(row, { categories }) {
  const tagged = categories.filter((category) => row.tags.includes(category.id));
  const chips = tagged.map(({ name, colour }) =>
    make("span", { className: `chip ${colour}`, dir: "auto" }, name),
  );
  return verdictWords(row)
    ? [...chips, make("span", { className: "chip labels" }, verdictWords(row))]
    : chips;
}

/** A button that the panel can find again, to give the focus back after a repaint. @param {string} key @param {string} className @param {() => unknown} action @param {import("../../dom.js").Child[]} children */
function control(key, className, action, ...children) {
  return Object.assign(
    button(className, () => attempt(action), ...children),
    { name: key },
  );
}

/**
 * @param {Row} row
 * @param {State} state
 * @param {CommentActions | null} actions
 */
export function rowMarks(row, state, actions) {
  const { store, cursor, columns } = state;
  const { category } = cursor.currentColumn;
  const alone = cursor.selectedCount === 1 && cursor.selectsRow(cursor.row);
  const lacksLabel = store.canEdit && alone && row.verdict === "mislabeled" && !row.corrected_label;
  // The checklist shows the other tags.
  const hidden = store.sheet.categories.filter(
    ({ id }) => !columns.categories.some((shown) => shown.id === id),
  );
  const chips = tagChips({ ...row, verdict: null, corrected_label: null }, { categories: hidden });
  return [
    row.position >= store.sheet.sample &&
      make(
        "p",
        { className: "notice" },
        "Outside the sample: its tags count in no figure until the draw reaches it.",
      ),
    row.carried_from &&
      make(
        "p",
        { className: row.reviewed ? "muted" : "notice" },
        row.reviewed
          ? `Carried over from ${row.carried_from}, where it was the same.`
          : `Filled in from ${row.carried_from}, where it was different or not reviewed. Check it, then press Enter.`,
      ),
    chips.length > 0 && make("div", { className: "chips" }, ...chips),
    lacksLabel &&
      control(
        "label",
        "link",
        () => state.taskKind.askForLabel(state),
        make("kbd", {}, "L"),
        " Give the right label",
      ),
    row.opinions.length > 1 &&
      field("Blind opinions", ...row.opinions.map((vote) => opinion(vote, store.sheet))),
    category?.definition && field(`${category.name} means`, category.definition),
    ...threaded(row.comments).map((comment) => commentPart(comment, store.user, actions)),
    row.revision > 0 &&
      !row.blind &&
      control("history", "link", () => showHistory(state), "History"),
  ];
}

/** @param {Marks["opinions"][number]} vote @param {Sheet} sheet */
function opinion({ author, tags }, { categories }) {
  const names = categories.filter(({ id }) => tags.includes(id)).map(({ name }) => name);
  return make("div", {}, make("b", {}, author), `: ${names.join(", ") || "no category"}`);
}

/** Each comment followed by its answers. @param {RowComment[]} comments */
function threaded(comments) {
  /** @param {RowComment} comment @returns {RowComment[]} */
  const thread = (comment) => [
    comment,
    ...comments.filter((each) => each.reply_to === comment.id).flatMap(thread),
  ];
  return comments
    .filter(({ reply_to }) => !comments.some(({ id }) => id === reply_to))
    .flatMap(thread);
}

/** @param {RowComment} comment @param {string} user @param {CommentActions | null} actions */
function commentPart(comment, user, actions) {
  const links = actions && [
    control(`answer ${comment.id}`, "link", () => actions.answer(comment), "Answer"),
    comment.author === user &&
      control(`change ${comment.id}`, "link", () => actions.change(comment), "Edit"),
    control(`promote ${comment.id}`, "link", () => actions.promote(comment), "Make a category"),
  ];
  return make(
    "div",
    { className: comment.reply_to ? "comment reply" : "comment" },
    field(comment.author ?? "Imported", comment.text),
    links && make("small", { className: "actions" }, ...links),
  );
}
