/** Export the rows shown. They are sent by position, as edited ones may not match the filter. */

import { apiFile, apiUrl, errorMessage } from "../../api.js";
import { saveFile } from "../../dom.js";
import { pluralize } from "../../format.js";
import { repaintOn } from "../state/signal.js";
import { showProblem, toast } from "./messages.js";

/** @param {State} state */
export function setUpExportLinks({ store, rowList, outbox }) {
  for (const link of document.querySelectorAll("a[data-export]")) {
    if (!(link instanceof HTMLAnchorElement)) continue;
    const path = `${store.path}export.${link.dataset.export}?bom=true`;
    // For people who copy the address into a script.
    repaintOn([rowList.changed], () => {
      link.href = apiUrl(`${path}&${rowList.filter}`);
    });
    let busy = false;
    link.onclick = async (event) => {
      event.preventDefault();
      const { positions } = rowList;
      if (busy) return toast("That export is still on its way.");
      busy = true;
      toast(`Exporting ${pluralize(positions.length, "row")}…`);
      try {
        await outbox.flush();
        const { content, name } = await apiFile(path, { positions });
        saveFile(content, name);
        if (outbox.unsavedCount)
          showProblem("The export lacks your changes that are waiting to be saved.");
      } catch (error) {
        showProblem(`The export failed. ${errorMessage(error)}`);
      }
      busy = false;
    };
  }
}
