/** Tell people about edits that are still in their browser. A sheet sends them only while it is open. */

import { button, fill, make, saveFile } from "./dom.js";
import { counted } from "./format.js";
import { StoredEdits } from "./stored-edits.js";

/** @import { About, StoredBatch } from "./stored-edits.js" */

// Edits made in another tab are normally saved well within this time.
const SETTLE_MS = 1000;

/** @param {StoredBatch[]} batches */
export const editsIn = (batches) => batches.flatMap((batch) => batch.edits);

/** The file's `edits` are as the REST API takes them. @param {StoredBatch[]} batches @param {About | null} about @param {() => void} discard */
export function downloadAndDiscard(batches, about, discard) {
  const edits = editsIn(batches);
  const download = () => {
    const kept = { sheet: about?.title, url: about?.url, categories: about?.categories, edits };
    saveFile(new Blob([JSON.stringify(kept, null, 2)]), "unsaved-edits.json");
  };
  const question = `Discard ${counted(edits.length, "change")}? This cannot be undone.`;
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
    const sheets = StoredEdits.allOf(account).filter(({ name }) => name !== openSheet);
    fill(notices, ...sheets.map((stored) => notice(stored, paint))).hidden = !sheets.length;
  };
  let timer = 0;
  window.addEventListener("storage", () => {
    clearTimeout(timer);
    timer = setTimeout(paint, SETTLE_MS);
  });
  window.addEventListener("pageshow", paint);
  paint();
}

/** @param {StoredEdits} stored @param {() => void} repaint */
function notice(stored, repaint) {
  const [batches, about] = [stored.batches(), stored.about];
  const { length } = editsIn(batches);
  const discard = () => {
    for (const batch of batches) stored.remove(batch);
    repaint();
  };
  const words = make(
    "span",
    {},
    `This browser still holds ${counted(length, "change")} to ${about?.title ?? "a sheet"}. `,
    "Unsaved changes count in no figure. ",
    about ? make("a", { href: about.url }, "Open the sheet") : "Open the sheet",
    ` to save ${length === 1 ? "it" : "them"}.`,
  );
  return make(
    "div",
    { className: "notice error unsaved" },
    words,
    ...downloadAndDiscard(batches, about, discard),
  );
}
