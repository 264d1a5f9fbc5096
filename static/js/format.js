/** Number formats. They match those of the server's template filters. */

/** @param {number} number */
export const count = (number) => number.toLocaleString("en");

/** @param {number} number @param {string} noun */
export const pluralize = (number, noun) => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;

/** A rate in percentage points. @param {number | undefined} rate */
export function points(rate) {
  if (rate === undefined) return "–";
  const small = rate !== 0 && Math.abs(rate) < 0.001;
  return small ? `${Number((100 * rate).toPrecision(2))}` : (100 * rate).toFixed(1);
}

/** Only an exact 0 or 1 is shown as 0% or 100%. @param {number | undefined} rate */
export function percent(rate) {
  if (rate === undefined) return "–";
  const rounded = Math.round(100 * rate);
  if (rounded % 100 === 0 && rate > 0 && rate < 1) return rounded ? ">99%" : "<1%";
  return `${rounded}%`;
}

/** @param {unknown} value */
export function toText(value) {
  if (value === null || value === undefined) return "";
  return typeof value === "object" ? JSON.stringify(value) : `${value}`;
}
