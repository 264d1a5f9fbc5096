/** The run page: upload a zip of media. The reloaded page then waits for the job. */

import { errorMessage } from "../api.js";
import { byId, find, showText } from "../dom.js";
import { sendFiles } from "./send-files.js";

const form = find("#run-media", HTMLFormElement);
const progress = find("#progress", HTMLProgressElement);
const submit = find("button", HTMLButtonElement, form);

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  [submit.disabled, progress.hidden, byId("outcome").hidden] = [true, false, true];
  try {
    await sendFiles(`runs/${form.dataset.run}/media/`, new FormData(form), progress);
    form.reset();
    location.reload();
  } catch (error) {
    showText(byId("outcome"), errorMessage(error));
    [submit.disabled, progress.hidden] = [false, true];
  }
});
