/** Recognise structure in an example's inputs: a chat, or class probabilities. */

import { toText } from "../../format.js";

const PROBABILITY_COLUMN = /^(?:p|prob|proba|probs|probability|probabilities)[_.:](.+)$/i;
const ROLE_PREFIX = /^(user|human|assistant|system|agent|customer|bot|ai|tool): ?/im;

/**
 * Parse a chat given as JSON, or as lines that start with a role. Null if the value is not a chat.
 * @param {unknown} value
 * @returns {{role: string, content: string}[] | null}
 */
export function parseChat(value) {
  if (typeof value === "string" && value.startsWith("[")) {
    try {
      return parseChat(JSON.parse(value));
    } catch {
      return null;
    }
  }
  if (typeof value === "string") {
    const [before, ...parts] = value.split(ROLE_PREFIX);
    if (before.trim() || parts.length < 4) return null;
    return parts.flatMap((role, index) =>
      index % 2 ? [] : { role, content: parts[index + 1].trim() },
    );
  }
  if (
    !Array.isArray(value) ||
    !value.length ||
    !value.every((message) => message?.role ?? message?.from)
  )
    return null;
  return value.map((message) => ({
    role: toText(message.role ?? message.from),
    content: toText(message.content ?? message.value),
  }));
}

/** Keep a text's own direction inside a longer line, as a `bdi` element does. @param {string} part */
export const bidiIsolate = (part) => `\u2068${part}\u2069`;

/** An input on one line. @param {unknown} value */
export const singleLine = (value) =>
  parseChat(value)
    ?.map(({ role, content }) => `${role}: ${bidiIsolate(content)}`)
    .join(" ") ?? toText(value);

/** Class probabilities from columns such as prob_cat, highest first. @param {Example} example */
export function probabilitiesOf({ inputs }) {
  const classes = Object.entries(inputs).flatMap(([column, cell]) => {
    const [name, value] = [
      PROBABILITY_COLUMN.exec(column)?.[1],
      Number(toText(cell) || Number.NaN),
    ];
    return name && value >= 0 && value <= 1 ? { column, name, value } : [];
  });
  return classes.length > 1 ? classes.sort((one, other) => other.value - one.value) : [];
}
