/** Multilabel: the label and the prediction are sets of classes, shown with what differs first. */

import { make } from "../../dom.js";
import { toText } from "../../format.js";
import { DEFAULTS } from "./defaults.js";

/** @type {TaskKind} */
export const multilabel = {
  ...DEFAULTS,
  labelCell: (row) => [labelSet(row.label, row.prediction, "missing")],
  predictionCell: (row) => [labelSet(row.prediction, row.label, "extra")],
  labelAndPrediction: (row, sheet) => [
    ...multilabel.labelCell(row, sheet),
    ...multilabel.predictionCell(row, sheet),
  ],
};

/** The server writes a set as a JSON list. @param {string} json @returns {string[]} */
function parseClasses(json) {
  try {
    return [JSON.parse(json)].flat().map(toText);
  } catch {
    return json ? [json] : [];
  }
}

/** @param {string} json @param {string} otherJson @param {"missing" | "extra"} title of a class that the other set lacks */
function labelSet(json, otherJson, title) {
  const [names, others] = [json, otherJson].map(parseClasses);
  const [tag, sign] = /** @type {const} */ ({ missing: ["del", "−"], extra: ["ins", "+"] })[title];
  const different = names
    .filter((name) => !others.includes(name))
    .map((name) => make(tag, { title, dir: "auto" }, sign + name));
  const shared = names
    .filter((name) => others.includes(name))
    .map((name) => make("span", { dir: "auto" }, name));
  const empty = !names.length && make("small", {}, "no labels");
  return make("span", { className: "label-set" }, ...different, ...shared, empty);
}
