/** The form for a project's metrics: each line shows the argument that its metric takes. */

import { find } from "../dom.js";

/** @type {Record<string, [list: string, placeholder: string]>} */
const ARGUMENTS = {
  precision: ["classes", "class"],
  recall: ["classes", "class"],
  weighted_error: ["columns", "column"],
  figure: ["figures", "name, such as latency_ms"],
};

/** @param {Element} line */
function updateLine(line) {
  const menu = find("[name$=metric]", HTMLSelectElement, line);
  const argument = find("[name$=of]", HTMLInputElement, line);
  const [list, placeholder] = ARGUMENTS[menu.value] ?? ["", ""];
  Object.assign(argument, { hidden: !list, required: Boolean(list), placeholder });
  if (list) argument.setAttribute("list", list);
  const example = menu.selectedOptions[0].hasAttribute("data-rate") ? "90%" : "100";
  line.querySelector("[name$=threshold]")?.setAttribute("placeholder", example);
}

const form = document.getElementById("objective");
const updateLines = () => form?.querySelectorAll("[data-line]").forEach(updateLine);
updateLines();
form?.addEventListener("change", updateLines);
