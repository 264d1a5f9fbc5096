/** The two pinned rows: each category's share of errors, and its ceiling. */

import { button, make } from "../../dom.js";
import { percent, points } from "../../format.js";
import { tryOrToast } from "./messages.js";

const MIN_RELIABLE_ROWS = 10;

/**
 * @param {"share" | "ceiling"} line
 * @param {Column} column
 * @param {State} state
 * @returns {import("./cells.js").Content}
 */
export function totalContent(line, column, { store, rowList }) {
  const { report, sheet } = store;
  if (column.kind === "number") {
    const [title, detail] = store.owesOpinions
      ? ["", line === "share" ? "Totals show once your second opinions are in" : ""]
      : caption(line, report, sheet);
    const parts = () => [make("b", {}, title), " ", make("span", { className: "muted" }, detail)];
    return [title + detail, () => [make("span", { className: "clamp" }, ...parts())]];
  }
  const id = column.category?.id;
  const categories = report ? [report, ...report.groups].flatMap((part) => part.categories) : [];
  const stats =
    column.kind === "verdict" ? report?.mislabels : categories.find((stats) => stats.id === id);
  if (!stats) return ["", () => []];
  const signature = JSON.stringify(stats);
  const className = stats.checked < MIN_RELIABLE_ROWS ? "muted" : "";
  if (line === "ceiling") {
    const { ceiling } = stats;
    const title = ceiling ? `95% interval: ${points(ceiling.low)} to ${points(ceiling.high)}` : "";
    return [signature, () => [make("span", { title, className }, points(ceiling?.value))]];
  }

  /** @param {Record<string, string | string[]>} filter */
  const filterBy = (filter) => () =>
    tryOrToast(() => rowList.clearFilters({ ...filter, scope: [] }));
  const showTagged = filterBy(
    id ? { category: `${id}` } : { verdict: ["mislabeled", "no_class_fits"] },
  );
  const build = () => {
    const size = stats.unknown && stats.checked ? make("small", {}, ` of ${stats.checked}`) : null;
    const value = make("b", { className }, percent(stats.share?.value));
    const shareButton = button("plain", showTagged, value, size);
    const interval = stats.share
      ? `95% interval: ${percent(stats.share.low)} to ${percent(stats.share.high)}. `
      : "";
    shareButton.title = `${interval}${stats.tagged} of ${stats.checked} checked rows; ${stats.count} ticked in all. Click to see them.`;
    const counts = stats.checked ? `${stats.tagged} of ${stats.checked}` : `${stats.count} ticked`;
    const footer = stats.unknown
      ? button("link", filterBy({ unknown: `${id}` }), `Recheck ${stats.unknown}`)
      : make("small", {}, counts);
    return [make("span", { className: "total-figure" }, shareButton, footer)];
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
  const errorRate = points(report.error_rate.value);
  return ["Ceiling", `points off ${errorRate}% ${report.error_rate_of} error`];
}
