/** Regression: the label and the prediction are numbers, shown with the residual. */

import { make } from "../../dom.js";
import { predictionText } from "../views/cells.js";
import { field } from "../views/example.js";
import { DEFAULTS } from "./defaults.js";

/** @type {TaskKind} */
export const regression = {
  ...DEFAULTS,
  predictionCell: (row, sheet) => [predictionText(row, sheet), make("small", {}, residual(row))],
  extraFields: (row) => [field("Off by", make("b", {}, residual(row)))],
};

/** The prediction minus the label, with its sign. @param {Example} example */
export function residual({ label, prediction }) {
  /** @param {string} number */
  const parse = (number) => Number.parseFloat(number.replace(",", "."));
  const error = Number((parse(prediction) - parse(label)).toPrecision(4));
  return Number.isNaN(error) ? "" : `${error < 0 ? "−" : "+"}${Math.abs(error)}`;
}
