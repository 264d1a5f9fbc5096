/** Export the rows shown. The filter would select others, since rows stay when an edit makes them stop matching. */

import { apiFile, apiUrl, messageOf } from "../../api.js";
import { saveFile } from "../../dom.js";
import { counted } from "../../format.js";
import { repaintOn } from "../state/signal.js";
import { problem, toast } from "./messages.js";

/** @param {State} state */
export function offerExports({ store, view, outbox }) {
  for (const link of document.querySelectorAll("a[data-export]")) {
    if (!(link instanceof HTMLAnchorElement)) continue;
    const path = `${store.path}export.${link.dataset.export}?bom=true`;
    // For people who copy the address into a script.
    repaintOn([view.changed], () => {
      link.href = apiUrl(`${path}&${view.filter}`);
    });
    let busy = false;
    link.onclick = async (event) => {
      event.preventDefault();
      const { positions } = view;
      if (busy) return toast("That export is still on its way.");
      busy = true;
      toast(`Exporting ${counted(positions.length, "row")}…`);
      try {
        await outbox.drained();
        const { content, name } = await apiFile(path, { positions });
        saveFile(content, name);
        if (outbox.waiting) problem("The export lacks your changes that are waiting to be saved.");
      } catch (error) {
        problem(`The export failed. ${messageOf(error)}`);
      }
      busy = false;
    };
  }
}
