/** What a cell of the grid shows. */

import { make } from "../../dom.js";
import { isMislabeled, isUnknown } from "../state/edit-rules.js";
import { gist } from "../state/input-formats.js";
import { picture } from "./images.js";

/** @typedef {[signature: unknown, build: () => import("../../dom.js").Child[]]} Content */

const SHOWN_CHARACTERS = 300;

/** Long class names such as card_not_working may break after an underscore. @param {string} value */
export const clamped = (value, className = "") =>
  make(
    "span",
    { className: `clamp ${className}`, dir: "auto" },
    ...value
      .slice(0, SHOWN_CHARACTERS)
      .split(/(?<=_)/)
      .flatMap((part) => [part, make("wbr")]),
  );

/** @param {Example} row */
export const confidenceOf = ({ confidence }) =>
  confidence !== null && make("small", {}, confidence.toFixed(2));

/** @param {Example} row @param {Sheet} sheet */
export const predictionText = ({ label, prediction }, { kind }) =>
  clamped(prediction || (label && "(no answer)"), kind === "errors" ? "wrong" : "");

/** What the run shown beside this one said. @param {Row} row @returns {[string, string]} with its class */
export function otherAnswer({ other_prediction, other_right }) {
  if (typeof other_prediction !== "string") return ["(not compared)", "muted"];
  return [other_prediction || "(no answer)", other_right ? "good" : "wrong"];
}

/** @param {string} state @param {string} symbol @param {string} label @param {Column} column @returns {Content} */
function box(state, symbol, label, column) {
  const className = `box ${state.trim()} ${column.category?.colour ?? "labels"}`;
  const properties = {
    className,
    role: "img",
    ariaLabel: `${column.title}: ${label}`,
    title: label,
  };
  return [`${className} ${properties.ariaLabel}`, () => [make("span", properties, symbol)]];
}

/** @param {Row} row @param {Column} column @returns {Content} */
function verdictBox(row, column) {
  if (row.blind) return ["blind", () => []];
  if (row.verdict === "ambiguous") return box("yes", "~", "ambiguous", column);
  if (row.verdict === "no_class_fits") return box("yes", "∅", "no class fits", column);
  if (!isMislabeled(row)) return box("", "", "no", column);
  return box("yes", "✓", row.corrected_label ? `should be ${row.corrected_label}` : "yes", column);
}

/** @param {Row} row @param {Sheet} sheet @returns {Content} */
function rowNumber(row, sheet) {
  const counted = row.position < sheet.sample;
  return [
    `${row.reviewed} ${counted} ${row.blind} ${row.disputed} ${row.carried_from}`,
    () => [
      make(
        "span",
        { className: "row-number" },
        row.position + 1,
        row.blind && make("div", { className: "row-uncounted" }, "blind"),
        row.disputed && make("div", { className: "row-uncounted wrong" }, "disputed"),
        row.carried_from && make("div", { className: "row-uncounted" }, "carried"),
        !counted && make("div", { className: "row-uncounted" }, "not counted"),
      ),
      row.reviewed &&
        make("span", { className: "row-done", role: "img", ariaLabel: "reviewed" }, "✓"),
    ],
  ];
}

/**
 * A cell is built again only when its signature changes.
 * @param {Row} row
 * @param {Column} column
 * @param {State} state
 * @returns {Content}
 */
export function cellContent(row, column, { store: { sheet }, taskKind }) {
  if (column.category) {
    const { id, group } = column.category;
    const [look, how] = row.ruled.includes(id) ? ["ruled", ", by its rule"] : ["", ""];
    const shape = group ? `round ${look}` : look;
    if (row.tags.includes(id)) return box(`yes ${shape}`, "✓", `yes${how}`, column);
    const unknown = !group && isUnknown(row, id);
    return unknown
      ? box("unknown", "?", "not checked yet", column)
      : box(shape, "", `no${how}`, column);
  }
  switch (column.kind) {
    case "number":
      return rowNumber(row, sheet);
    case "verdict":
      return verdictBox(row, column);
    case "media":
      if (sheet.media_kind === "audio") return ["", () => [row.audio ? "♪" : "–"]];
      return ["", () => [picture(row.thumbnail, "thumbnail", row)]];
    case "label":
      return ["", () => taskKind.labelCell(row, sheet)];
    case "prediction":
      return ["", () => taskKind.predictionCell(row, sheet)];
    case "other":
      return ["", () => [clamped(...otherAnswer(row))]];
    case "comments": {
      const comments = row.comments.map((comment) => comment.text).join(" · ");
      return [comments, () => [clamped(comments)]];
    }
    default:
      return ["", () => [clamped(gist(row.inputs[column.input ?? ""]))]];
  }
}
