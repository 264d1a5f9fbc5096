/** Find structure in an example's inputs: a chat, class probabilities, the words that differ. */

import { text } from "../../format.js";

const PROBABILITY = /^(?:p|prob|proba|probs|probability|probabilities)[_.:](.+)$/i;
const SPEAKER = /^(user|human|assistant|system|agent|customer|bot|ai|tool): ?/im;
const LONGEST_DIFF_WORDS = 1000;

/**
 * A list of messages, as JSON or as lines that start with a speaker.
 * @param {unknown} value
 * @returns {{role: string, content: string}[] | null}
 */
export function turnsOf(value) {
  if (typeof value === "string" && value.startsWith("[")) {
    try {
      return turnsOf(JSON.parse(value));
    } catch {
      return null;
    }
  }
  if (typeof value === "string") {
    const [before, ...parts] = value.split(SPEAKER);
    if (before.trim() || parts.length < 4) return null;
    return parts.flatMap((role, at) => (at % 2 ? [] : { role, content: parts[at + 1].trim() }));
  }
  if (!Array.isArray(value) || !value.length || !value.every((turn) => turn?.role ?? turn?.from))
    return null;
  return value.map((turn) => ({
    role: text(turn.role ?? turn.from),
    content: text(turn.content ?? turn.value),
  }));
}

/** Text that keeps its own direction inside a longer line, as in a `bdi` element. @param {string} part */
export const isolated = (part) => `\u2068${part}\u2069`;

/** An input on one line. @param {unknown} value */
export const gist = (value) =>
  turnsOf(value)
    ?.map(({ role, content }) => `${role}: ${isolated(content)}`)
    .join(" ") ?? text(value);

/** Columns such as prob_cat, most likely first. @param {Example} example */
export function probabilitiesOf({ inputs }) {
  const found = Object.entries(inputs).flatMap(([column, written]) => {
    const [name, value] = [PROBABILITY.exec(column)?.[1], Number(text(written) || Number.NaN)];
    return name && value >= 0 && value <= 1 ? { column, name, value } : [];
  });
  return found.length > 1 ? found.sort((one, other) => other.value - one.value) : [];
}

/**
 * Each text's words, marking those outside their longest common subsequence.
 * Null for single words, and for texts too long to compare at once.
 * @param {string} expected
 * @param {string} actual
 */
export function wordDiff(expected, actual) {
  const [left, right] = [expected, actual].map((each) => each.split(/(?<=\s)(?=\S)/));
  const longer = Math.max(left.length, right.length);
  if (!expected || longer < 2 || longer > LONGEST_DIFF_WORDS) return null;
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

/** A multilabel answer, which the server writes as a JSON list. @param {string} written @returns {string[]} */
export function labelsIn(written) {
  try {
    return [JSON.parse(written)].flat().map(text);
  } catch {
    return written ? [written] : [];
  }
}

/** How far a regression's prediction is off, with its sign. @param {Example} example */
export function residualOf({ label, prediction }) {
  const [expected, actual] = [label, prediction].map((each) =>
    Number.parseFloat(each.replace(",", ".")),
  );
  const off = Number((actual - expected).toPrecision(4));
  return Number.isNaN(off) ? "" : `${off < 0 ? "−" : "+"}${Math.abs(off)}`;
}
