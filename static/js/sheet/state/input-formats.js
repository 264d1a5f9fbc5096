/** Find structure in an example's inputs: a chat, or class probabilities. */

import { text } from "../../format.js";

const PROBABILITY = /^(?:p|prob|proba|probs|probability|probabilities)[_.:](.+)$/i;
const SPEAKER = /^(user|human|assistant|system|agent|customer|bot|ai|tool): ?/im;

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
