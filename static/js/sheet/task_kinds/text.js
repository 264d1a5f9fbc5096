/** Text: the label and the prediction are free text, shown with the words that differ marked. */

import { make } from "../../dom.js";
import { DEFAULTS } from "./defaults.js";

const MAX_DIFF_WORDS = 1000;

/** @type {TaskKind} */
export const text = {
  ...DEFAULTS,
  hasComparableOutputs: true,
  labelAndPrediction(row, sheet) {
    const diff = sheet.kind === "errors" && wordDiff(row.label, row.prediction);
    if (!diff) return DEFAULTS.labelAndPrediction(row, sheet);
    return [highlighted(diff[0], "del"), highlighted(diff[1], "ins")];
  },
};

/** @param {{word: string, differs: boolean}[]} words @param {"del" | "ins"} tag */
const highlighted = (words, tag) =>
  make("span", {}, ...words.map(({ word, differs }) => (differs ? make(tag, {}, word) : word)));

/**
 * Each text's words, marking those outside their longest common subsequence.
 * Null for single words, and for texts too long to compare at once.
 * @param {string} expected
 * @param {string} actual
 */
export function wordDiff(expected, actual) {
  const [left, right] = [expected, actual].map((side) => side.split(/(?<=\s)(?=\S)/));
  const longer = Math.max(left.length, right.length);
  if (!expected || longer < 2 || longer > MAX_DIFF_WORDS) return null;
  /** @param {number} i @param {number} j */
  const same = (i, j) => left[i].trim() === right[j].trim();
  const common = Array.from({ length: left.length + 1 }, () => new Uint16Array(right.length + 1));
  for (let i = left.length - 1; i >= 0; i--) {
    for (let j = right.length - 1; j >= 0; j--) {
      common[i][j] = same(i, j)
        ? common[i + 1][j + 1] + 1
        : Math.max(common[i + 1][j], common[i][j + 1]);
    }
  }
  const marked = [left, right].map((words) => words.map((word) => ({ word, differs: true })));
  for (let i = 0, j = 0; i < left.length && j < right.length; ) {
    if (same(i, j)) marked[0][i++].differs = marked[1][j++].differs = false;
    else if (common[i + 1][j] >= common[i][j + 1]) i++;
    else j++;
  }
  return marked;
}
