/** Warn about edits that are still in local storage. A sheet sends them only while it is open. */

import { button, fill, make, saveFile } from "./dom.js";
import { pluralize } from "./format.js";
import { editsIn, StoredEdits } from "./stored-edits.js";

/** @import { SheetInfo, StoredBatch } from "./stored-edits.js" */

// Edits made in another tab are normally saved well within this time.
const DEBOUNCE_MS = 1000;

/**
 * The file's `edits` are in the REST API's format.
 * @param {StoredBatch[]} batches
 * @param {SheetInfo | null} sheetInfo
 * @param {() => void} discard
 */
export function downloadAndDiscardButtons(batches, sheetInfo, discard) {
  const edits = editsIn(batches);
  const file = {
    sheet: sheetInfo?.title,
    url: sheetInfo?.url,
    categories: sheetInfo?.categories,
    edits,
  };
  const download = () => saveFile(new Blob([JSON.stringify(file, null, 2)]), "unsaved-edits.json");
  const question = `Discard ${pluralize(edits.length, "change")}? This cannot be undone.`;
  return [
    button("button", download, "Download"),
    button("button", () => confirm(question) && discard(), "Discard"),
  ];
}

export function showUnsentEdits() {
  const notices = document.getElementById("unsent");
  if (!notices) return;
  const { account = "", openSheet } = notices.dataset;
  const paint = () => {
    const sheets = StoredEdits.allOf(account).filter(({ prefix }) => prefix !== openSheet);
    fill(notices, ...sheets.map((stored) => notice(stored, paint))).hidden = !sheets.length;
  };
  let timer = 0;
  window.addEventListener("storage", () => {
    clearTimeout(timer);
    timer = setTimeout(paint, DEBOUNCE_MS);
  });
  window.addEventListener("pageshow", paint);
  paint();
}

/** @param {StoredEdits} stored @param {() => void} repaint */
function notice(stored, repaint) {
  const [batches, sheetInfo] = [stored.batches(), stored.sheetInfo];
  const { length } = editsIn(batches);
  const discard = () => {
    for (const batch of batches) stored.remove(batch);
    repaint();
  };
  const message = make(
    "span",
    {},
    `This browser still holds ${pluralize(length, "change")} to ${sheetInfo?.title ?? "a sheet"}. `,
    "Unsaved changes count in no figure. ",
    sheetInfo ? make("a", { href: sheetInfo.url }, "Open the sheet") : "Open the sheet",
    ` to save ${length === 1 ? "it" : "them"}.`,
  );
  const buttons = downloadAndDiscardButtons(batches, sheetInfo, discard);
  return make("div", { className: "notice error unsaved" }, message, ...buttons);
}
