/** A row's tags, verdict, second opinions and comments, as the side panel shows them. */

import { make } from "../../dom.js";
import { categoryFromComment } from "../dialogs/categories.js";
import { showHistory } from "../dialogs/history.js";
import { field } from "./example.js";
import { actionButton } from "./messages.js";

/** @import { CommentBox } from "./comment-box.js" */

const OUTSIDE_SAMPLE = "Outside the sample: its tags count in no figure until the draw reaches it.";
const VERDICT_TEXTS = {
  ok: "",
  mislabeled: "Mislabeled",
  no_class_fits: "No class fits",
  ambiguous: "Ambiguous",
};

/** @param {Pick<Marks, "verdict" | "corrected_label">} marks */
export const verdictText = ({ verdict, corrected_label }) =>
  corrected_label ? `Should be ${corrected_label}` : VERDICT_TEXTS[verdict ?? "ok"];

/** @param {Marks} row @param {Pick<Sheet, "categories">} sheet */
export function tagChips(row, { categories }) {
  const tagged = categories.filter((category) => row.tags.includes(category.id));
  const chips = tagged.map(({ name, colour }) =>
    make("span", { className: `chip ${colour}`, dir: "auto" }, name),
  );
  return verdictText(row)
    ? [...chips, make("span", { className: "chip labels" }, verdictText(row))]
    : chips;
}

/**
 * A link-like button with a name, so that it keeps the focus after a repaint.
 * @param {string} name
 * @param {() => unknown} action
 * @param {Child[]} children
 */
const linkButton = (name, action, ...children) =>
  Object.assign(actionButton("link", action, ...children), { name });

/**
 * @param {Row} row
 * @param {State} state
 * @param {CommentBox | null} commentBox
 */
export function rowMarks(row, state, commentBox) {
  const { store, cursor, columns } = state;
  const { category } = cursor.currentColumn;
  const onlyThisRow = cursor.selectedCount === 1 && cursor.selectsRow(cursor.row);
  const lacksLabel =
    store.canEdit && onlyThisRow && row.verdict === "mislabeled" && !row.corrected_label;
  // The checklist shows the other tags.
  const hidden = store.sheet.categories.filter(
    ({ id }) => !columns.categories.some((shown) => shown.id === id),
  );
  const chips = tagChips({ ...row, verdict: null, corrected_label: null }, { categories: hidden });
  const askForLabel = () => state.taskKind.askForLabel(state);
  return [
    row.position >= store.sheet.sample && make("p", { className: "notice" }, OUTSIDE_SAMPLE),
    row.carried_from && carriedNotice(row),
    chips.length > 0 && make("div", { className: "chips" }, ...chips),
    lacksLabel && linkButton("label", askForLabel, make("kbd", {}, "L"), " Give the right label"),
    row.opinions.length > 1 &&
      field("Blind opinions", ...row.opinions.map((vote) => opinionLine(vote, store.sheet))),
    category?.definition && field(`${category.name} means`, category.definition),
    ...threaded(row.comments).map((comment) => commentElement(comment, state, commentBox)),
    row.revision > 0 && !row.blind && linkButton("history", () => showHistory(state), "History"),
  ];
}

/** @param {Marks} row */
function carriedNotice({ reviewed, carried_from: run }) {
  const text = reviewed
    ? `Carried over from ${run}, where it was the same.`
    : `Filled in from ${run}, where it was different or not reviewed. Check it, then press Enter.`;
  return make("p", { className: reviewed ? "muted" : "notice" }, text);
}

/** @param {Marks["opinions"][number]} vote @param {Sheet} sheet */
function opinionLine({ author, tags }, { categories }) {
  const names = categories.filter(({ id }) => tags.includes(id)).map(({ name }) => name);
  return make("div", {}, make("b", {}, author), `: ${names.join(", ") || "no category"}`);
}

/** Each comment followed by its replies. @param {RowComment[]} comments */
function threaded(comments) {
  /** @param {RowComment} comment @returns {RowComment[]} */
  const thread = (comment) => [
    comment,
    ...comments.filter((reply) => reply.reply_to === comment.id).flatMap(thread),
  ];
  return comments
    .filter(({ reply_to }) => !comments.some(({ id }) => id === reply_to))
    .flatMap(thread);
}

/** @param {RowComment} comment @param {State} state @param {CommentBox | null} commentBox */
function commentElement(comment, state, commentBox) {
  const promote = () => categoryFromComment(state, comment);
  const links = commentBox && [
    linkButton(`answer ${comment.id}`, () => commentBox.reply(comment), "Answer"),
    comment.author === state.store.user &&
      linkButton(`change ${comment.id}`, () => commentBox.edit(comment), "Edit"),
    linkButton(`promote ${comment.id}`, promote, "Make a category"),
  ];
  return make(
    "div",
    { className: comment.reply_to ? "comment reply" : "comment" },
    field(comment.author ?? "Imported", comment.text),
    links && make("small", { className: "actions" }, ...links),
  );
}
