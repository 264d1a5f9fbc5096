/** The task kinds by name. No other script looks at a task's name. */

import { classification } from "./classification.js";
import { multilabel } from "./multilabel.js";
import { regression } from "./regression.js";
import { text } from "./text.js";

/** @type {Record<string, TaskKind>} */
const TASK_KINDS = { classification, multilabel, regression, text };

/** @param {string} name */
export function taskKindNamed(name) {
  if (!Object.hasOwn(TASK_KINDS, name)) throw new Error(`Unknown task “${name}”.`);
  return TASK_KINDS[name];
}
