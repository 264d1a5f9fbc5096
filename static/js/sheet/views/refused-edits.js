/** Edits that Eyeball refused are listed until they are saved or discarded. */

import { button, byId, fill, make } from "../../dom.js";
import { pluralize } from "../../format.js";
import { editsIn } from "../../stored-edits.js";
import { downloadAndDiscardButtons } from "../../unsent-edits.js";
import { repaintOn } from "../state/signal.js";

const QUOTED_COMMENTS = 3;
const QUOTED_CHARACTERS = 200;

/** @param {State["outbox"]} outbox */
export function showRefusedEdits(outbox) {
  const notice = make("div", { className: "notice error unsaved" });
  const paint = () => {
    const batches = outbox.refused;
    if (!batches.length) return notice.remove();
    const edits = editsIn(batches);
    const reasons = new Set(batches.map((batch) => batch.refusal));
    const comments = edits.flatMap((edit) => ("comment" in edit && edit.comment) || []);
    const [were, they] = edits.length === 1 ? ["was", "It is"] : ["were", "They are"];
    const message = make(
      "span",
      {},
      `${pluralize(edits.length, "change")} ${were} not saved. ${[...reasons].join(" ")} `,
      `${they} kept in this browser.`,
      ...comments
        .slice(-QUOTED_COMMENTS)
        .map((text) => make("div", { dir: "auto" }, `“${text.slice(0, QUOTED_CHARACTERS)}”`)),
    );
    const retry = button("button", () => outbox.retryRefused(), "Try again");
    const discard = () => outbox.discardRefused();
    const buttons = downloadAndDiscardButtons(batches, outbox.sheetInfo, discard);
    byId("problems").prepend(fill(notice, message, retry, ...buttons));
  };
  const signature = () => outbox.refused.map(({ key, refusal }) => key + refusal).join();
  repaintOn([outbox.changed], paint, signature);
}
