/** The two pinned rows: each category's share of errors, and its ceiling. */

import { button, make } from "../../dom.js";
import { points, share } from "../../format.js";
import { attempt } from "./messages.js";

const FEW_ROWS = 10;

/**
 * @param {"share" | "ceiling"} line
 * @param {Column} column
 * @param {State} state
 * @returns {import("./cells.js").Content}
 */
export function totalContent(line, column, { store, view }) {
  const { report, sheet } = store;
  if (column.kind === "number") {
    const [title, detail] = store.owesOpinions
      ? ["", line === "share" ? "Totals show once your second opinions are in" : ""]
      : caption(line, report, sheet);
    const build = () => [
      make(
        "span",
        { className: "clamp" },
        make("b", {}, title),
        " ",
        make("span", { className: "muted" }, detail),
      ),
    ];
    return [title + detail, build];
  }
  const id = column.category?.id;
  const tally =
    column.kind === "verdict"
      ? report?.mislabels
      : report &&
        [report, ...report.groups]
          .flatMap((part) => part.categories)
          .find((each) => each.id === id);
  if (!tally) return ["", () => []];
  const signature = JSON.stringify(tally);
  const className = tally.checked < FEW_ROWS ? "muted" : "";
  if (line === "ceiling") {
    const { ceiling } = tally;
    const title = ceiling ? `95% interval: ${points(ceiling.low)} to ${points(ceiling.high)}` : "";
    return [signature, () => [make("span", { title, className }, points(ceiling?.value))]];
  }

  /** @param {Record<string, string | string[]>} filter */
  const show = (filter) => () => attempt(() => view.clearFilters({ ...filter, scope: [] }));
  const tagged = show(id ? { category: `${id}` } : { verdict: ["mislabeled", "no_class_fits"] });
  const build = () => {
    const size = tally.unknown && tally.checked ? make("small", {}, ` of ${tally.checked}`) : null;
    const figure = button(
      "plain",
      tagged,
      make("b", { className }, share(tally.share?.value)),
      size,
    );
    const range = tally.share
      ? `95% interval: ${share(tally.share.low)} to ${share(tally.share.high)}. `
      : "";
    figure.title = `${range}${tally.tagged} of ${tally.checked} checked rows; ${tally.count} ticked in all. Click to see them.`;
    const basis = tally.checked ? `${tally.tagged} of ${tally.checked}` : `${tally.count} ticked`;
    const under = tally.unknown
      ? button("link", show({ unknown: `${id}` }), `Recheck ${tally.unknown}`)
      : make("small", {}, basis);
    return [make("span", { className: "total-figure" }, figure, under)];
  };
  return [signature, build];
}

/** @param {"share" | "ceiling"} line @param {SheetReport | null} report @param {Sheet} sheet */
function caption(line, report, sheet) {
  if (line === "share") {
    const title = sheet.kind === "errors" ? "Share of errors" : "Share of correct examples";
    return [title, report?.provisional === false ? "in the sample" : "so far"];
  }
  if (!report) return ["Ceiling", ""];
  if (!report.error_rate) return ["Ceiling", "needs the size of dev: see Findings"];
  return [
    "Ceiling",
    `points off ${points(report.error_rate.value)}% ${report.error_rate_of} error`,
  ];
}
