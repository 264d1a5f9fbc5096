/** The import page: preview the file, again whenever a choice changes, and then import it. */

import { api, errorMessage, ROOT, sleep } from "../api.js";
import { byId, find, showText } from "../dom.js";
import { showPreview } from "./preview.js";
import { sendFiles } from "./send-files.js";

const form = find("#upload", HTMLFormElement);
const progress = find("#progress", HTMLProgressElement);
const submit = find("#import", HTMLButtonElement);
const runName = find("[name=name]", HTMLInputElement, form);
const NO_WORKER = "No worker is running. Start one with “eyeball worker”, and this will go on.";
/** The preview job that has the chosen file, which need not be sent again. */
let uploadJob = 0;
let latestRequest = 0;
/**
 * The preview for the current options. It is null while a preview or the import is running.
 * @type {{question: string | null, taken_names: Record<string, string>} | null}
 */
let currentPreview = null;

/** @param {string} message @param {boolean} [isError] */
function showStatus(message, isError = false) {
  showText(byId("outcome"), message).classList.toggle("error", isError);
}

/** Show an error or a question, and focus the option that it names. @param {string} message */
function showQuestion(message) {
  showStatus(message, true);
  const flag = /the ([a-z-]+) option/.exec(message)?.[1];
  const field = form.querySelector(`[data-flag="${flag}"] input, select[name="${flag}"]`);
  field?.closest("details")?.setAttribute("open", "");
  if (field instanceof HTMLElement) field.focus({ preventScroll: true });
}

/** @param {"previews" | "runs"} path @returns {Promise<number>} the id of the job */
function send(path) {
  const body = new FormData();
  const omitted = [uploadJob && "file", ...(path === "previews" ? ["media", "name"] : [])];
  for (const [name, value] of new FormData(form)) {
    if ((value instanceof File ? value.name : value) && !omitted.includes(name))
      body.append(name, value);
  }
  if (uploadJob) body.append("preview", `${uploadJob}`);
  showStatus("Uploading…");
  return sendFiles(`projects/${form.dataset.project}/${path}/`, body, progress);
}

/** @param {"previews" | "runs"} path @returns {Promise<any>} the finished job, unless it failed or is outdated */
async function runJob(path) {
  const request = ++latestRequest;
  currentPreview = null;
  [submit.disabled, progress.hidden] = [true, false];
  try {
    const id = await send(path);
    if (request === latestRequest) uploadJob = path === "previews" ? id : 0;
    while (request === latestRequest) {
      const job = await api(`jobs/${id}/`);
      if (job.state === "failed") throw new Error(job.error);
      if (job.state === "done") return request === latestRequest ? job : null;
      showStatus(job.no_worker ? NO_WORKER : "Reading…", job.no_worker);
      progress.value = job.progress;
      await sleep(150);
    }
  } catch (error) {
    if (request === latestRequest) showQuestion(errorMessage(error));
  } finally {
    if (request === latestRequest) [submit.disabled, progress.hidden] = [false, true];
  }
}

form.addEventListener("change", async ({ target }) => {
  const name = target instanceof Element && target.getAttribute("name");
  if (name === "file") uploadJob = 0;
  if (name === "name" || name === "media" || !find("[name=file]", HTMLInputElement).value) return;
  const preview = (await runJob("previews"))?.result;
  if (!preview) return;
  currentPreview = preview;
  showPreview(preview);
  if (preview.question) showQuestion(preview.question);
  submit.disabled = true;
  checkName();
});

/** The preview lists the taken names, so that typing one needs no new preview. */
function checkName() {
  if (!currentPreview || currentPreview.question) return;
  const name = runName.value.trim().replace(/\s+/g, " ").normalize("NFC");
  const reason = new Map(Object.entries(currentPreview.taken_names)).get(name) ?? "";
  showStatus(reason, true);
  submit.disabled = Boolean(reason);
}

runName.addEventListener("input", checkName);

form.addEventListener("keydown", (event) => {
  // Enter in an option asks for a new preview, not for the import.
  const { key, target } = event;
  if (key !== "Enter" || !(target instanceof HTMLInputElement && target.closest("#options")))
    return;
  event.preventDefault();
  target.blur();
});

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const job = await runJob("runs");
  if (job) location.assign(`${ROOT}runs/${job.run}/`);
});
