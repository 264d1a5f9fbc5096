/** The preview of an import: counts, notes, and the first rows with the role of each column. */

import { byId, fill, make } from "../dom.js";
import { count, pluralize } from "../format.js";

/**
 * @typedef {{name: string | null, task: string, classes: number | null, splits: Record<string, {examples: number, errors: number | null}>}} Model
 * @typedef {{columns: string[], rows: string[][], roles: Record<string, string>, models: Model[], notes: string[]}} Preview
 */

const MAX_COLUMNS = 100;

/** @param {Preview} preview */
export function showPreview({ columns, rows, roles, models, notes }) {
  const roleOf = new Map(Object.entries(roles));
  byId("preview").hidden = !columns.length;
  const noteList = make("div", { className: "muted" }, ...notes.map((note) => make("p", {}, note)));
  fill(byId("summary"), ...models.map(modelSummary), noteList);
  /** @param {string} name */
  const headerCell = (name) => {
    const className = roleOf.has(name) ? "under role" : "under";
    const role = roleOf.get(name) ?? (models.length ? "input" : "");
    return make("th", {}, make("b", {}, name), make("small", { className }, role));
  };
  const head = make("thead", {}, make("tr", {}, ...columns.slice(0, MAX_COLUMNS).map(headerCell)));
  const body = rows.map((cells) =>
    make("tr", {}, ...cells.slice(0, MAX_COLUMNS).map((cell) => make("td", {}, cell))),
  );
  fill(byId("first-rows"), make("table", {}, head, make("tbody", {}, ...body)));

  for (const select of document.querySelectorAll("select")) {
    if (select.dataset.role === undefined) continue;
    const chosen = columns.includes(select.value) ? select.value : "";
    const inferred = !chosen && columns.find((name) => roleOf.get(name) === select.name);
    const automatic = new Option(inferred ? `Automatic: ${inferred}` : "Automatic", "");
    fill(select, automatic, ...columns.map((name) => new Option(name, name))).value = chosen;
  }
}

/** @param {Model} model */
function modelSummary({ name, task, classes, splits }) {
  const parts = Object.entries(splits).map(
    ([split, { examples, errors }]) =>
      `${split}: ${pluralize(examples, "example")}${errors === null ? "" : `, ${pluralize(errors, "error")}`}`,
  );
  const kind = classes === null ? task : `${count(classes)} class${classes === 1 ? "" : "es"}`;
  return make("h2", {}, [name, ...parts, kind].filter(Boolean).join(" · "));
}
