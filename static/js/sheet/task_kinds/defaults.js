/** Everything that can depend on the task. Each task kind starts from this and overrides parts. */

import { make } from "../../dom.js";
import { chooseLabel } from "../dialogs/label-picker.js";
import { clampedText, confidenceOf, predictionText } from "../views/cells.js";

/** @typedef {(row: Row, sheet: Sheet) => Child[]} Renderer */

export const DEFAULTS = {
  /** @type {Renderer} The grid's Label cell. */
  labelCell: (row) => [clampedText(row.label)],
  /** @type {Renderer} The grid's Prediction cell. */
  predictionCell: (row, sheet) => [predictionText(row, sheet), confidenceOf(row)],
  /** The most pixels that those two columns take until someone resizes them. */
  maxColumnWidth: 190,
  /** @type {Renderer} The label and then the prediction, for the side panel and Focus. */
  labelAndPrediction: (row, sheet) => [
    make("b", {}, row.label),
    make(
      "b",
      { className: sheet.kind === "errors" ? "wrong" : "" },
      row.prediction || "(no answer)",
    ),
  ],
  /** @type {Renderer} Further fields to show after those two. */
  extraFields: () => [],
  /** @type {Renderer} The text under a tile of the gallery. */
  tileCaption: (row, sheet) => [
    make("div", { dir: "auto" }, row.label),
    sheet.kind === "errors" && make("div", { className: "wrong", dir: "auto" }, row.prediction),
  ],
  /** Ask the user for the right label of the selected rows, and save it. */
  askForLabel: chooseLabel,
  /** Whether to show correct examples of the labelled class and of the predicted one. */
  showsCorrectExamples: false,
  /** Whether rows without inputs can be sorted by similar labels and predictions. */
  hasComparableOutputs: false,
};
