/** What a cell of the grid shows. */

import { make } from "../../dom.js";
import { isMislabeled, isUnknown } from "../state/edit-rules.js";
import { singleLine } from "../state/input-formats.js";
import { picture } from "./images.js";

/** @typedef {[signature: unknown, build: () => Child[]]} Content */

const MAX_CHARACTERS = 300;

/** Text cut to a few lines. Names such as card_not_working may break after an underscore. @param {string} value */
export function clampedText(value, className = "") {
  const parts = value.slice(0, MAX_CHARACTERS).split(/(?<=_)/);
  const breakable = parts.flatMap((part) => [part, make("wbr")]);
  return make("span", { className: `clamp ${className}`, dir: "auto" }, ...breakable);
}

/** @param {Example} row */
export const confidenceOf = ({ confidence }) =>
  confidence !== null && make("small", {}, confidence.toFixed(2));

/** @param {Example} row @param {Sheet} sheet */
export const predictionText = ({ label, prediction }, { kind }) =>
  clampedText(prediction || (label && "(no answer)"), kind === "errors" ? "wrong" : "");

/** The prediction of the run being compared with. @param {Row} row @returns {[text: string, className: string]} */
export function otherPrediction({ other_prediction, other_right }) {
  if (typeof other_prediction !== "string") return ["(not compared)", "muted"];
  return [other_prediction || "(no answer)", other_right ? "good" : "wrong"];
}

/** @param {string} classes @param {string} symbol @param {string} label @param {Column} column @returns {Content} */
function checkbox(classes, symbol, label, column) {
  const className = `box ${classes.trim()} ${column.category?.colour ?? "labels"}`;
  const ariaLabel = `${column.title}: ${label}`;
  const properties = { className, role: "img", ariaLabel, title: label };
  return [`${className} ${ariaLabel}`, () => [make("span", properties, symbol)]];
}

/** @param {Row} row @param {Column} column @returns {Content} */
function verdictBox(row, column) {
  if (row.blind) return ["blind", () => []];
  if (row.verdict === "ambiguous") return checkbox("yes", "~", "ambiguous", column);
  if (row.verdict === "no_class_fits") return checkbox("yes", "∅", "no class fits", column);
  if (!isMislabeled(row)) return checkbox("", "", "no", column);
  return checkbox(
    "yes",
    "✓",
    row.corrected_label ? `should be ${row.corrected_label}` : "yes",
    column,
  );
}

/** @param {Row} row @param {Sheet} sheet @returns {Content} */
function rowNumber(row, sheet) {
  const inSample = row.position < sheet.sample;
  return [
    `${row.reviewed} ${inSample} ${row.blind} ${row.disputed} ${row.carried_from}`,
    () => [
      make(
        "span",
        { className: "row-number" },
        row.position + 1,
        row.blind && make("div", { className: "row-uncounted" }, "blind"),
        row.disputed && make("div", { className: "row-uncounted wrong" }, "disputed"),
        row.carried_from && make("div", { className: "row-uncounted" }, "carried"),
        !inSample && make("div", { className: "row-uncounted" }, "not counted"),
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
    const [ruleClass, ruleNote] = row.ruled.includes(id) ? ["ruled", ", by its rule"] : ["", ""];
    const shape = group ? `round ${ruleClass}` : ruleClass;
    if (row.tags.includes(id)) return checkbox(`yes ${shape}`, "✓", `yes${ruleNote}`, column);
    const unknown = !group && isUnknown(row, id);
    return unknown
      ? checkbox("unknown", "?", "not checked yet", column)
      : checkbox(shape, "", `no${ruleNote}`, column);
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
      return ["", () => [clampedText(...otherPrediction(row))]];
    case "comments": {
      const comments = row.comments.map((comment) => comment.text).join(" · ");
      return [comments, () => [clampedText(comments)]];
    }
    default:
      return ["", () => [clampedText(singleLine(row.inputs[column.input ?? ""]))]];
  }
}
