/** Classification: the label and the prediction are each one class. */

import { DEFAULTS } from "./defaults.js";

/** @type {TaskKind} */
export const classification = { ...DEFAULTS, maxColumnWidth: 140, showsCorrectExamples: true };
