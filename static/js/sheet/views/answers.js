/** A row's label and prediction, with what differs marked in the way that suits the task. */

import { make } from "../../dom.js";
import { labelsIn, wordDiff } from "../state/input-formats.js";

/** @param {Example} row @param {Sheet} sheet @returns {HTMLElement[]} the label, then the prediction */
export function answers(row, { task, kind }) {
  const wrong = kind === "errors";
  if (task === "multilabel") {
    const [expected, actual] = [row.label, row.prediction].map(labelsIn);
    return [labelSet(expected, actual, "missing"), labelSet(actual, expected, "extra")];
  }
  const diff = wrong && task === "text" && wordDiff(row.label, row.prediction);
  if (diff) {
    return diff.map((words, side) =>
      make(
        "span",
        {},
        ...words.map(({ word, differs }) =>
          differs ? make(side ? "ins" : "del", {}, word) : word,
        ),
      ),
    );
  }
  return [
    make("b", {}, row.label),
    make("b", { className: wrong ? "wrong" : "" }, row.prediction || "(no answer)"),
  ];
}

/** Those that the other side lacks come first. @param {string[]} names @param {string[]} others @param {"missing" | "extra"} title */
function labelSet(names, others, title) {
  const [tag, sign] =
    title === "missing" ? /** @type {const} */ (["del", "−"]) : /** @type {const} */ (["ins", "+"]);
  const odd = names
    .filter((name) => !others.includes(name))
    .map((name) => make(tag, { title, dir: "auto" }, sign + name));
  const shared = names
    .filter((name) => others.includes(name))
    .map((name) => make("span", { dir: "auto" }, name));
  return make(
    "span",
    { className: "label-set" },
    ...odd,
    ...shared,
    !names.length && make("small", {}, "no labels"),
  );
}
