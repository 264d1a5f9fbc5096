/** The import page: preview the file, again whenever a choice changes, and then import it. */

import { api, messageOf, pause, ROOT } from "./api.js";
import { byId, find } from "./dom.js";
import { showPreview } from "./preview.js";
import { sendFiles } from "./send-files.js";

const form = find("#upload", HTMLFormElement);
const progress = find("#progress", HTMLProgressElement);
const submit = find("#import", HTMLButtonElement);
const runName = find("[name=name]", HTMLInputElement, form);
const NO_WORKER = "No worker is running. Start one with “eyeball worker”, and this will go on.";
/** The preview job that has the chosen file, which need not be sent again. */
let uploaded = 0;
let turn = 0;
/**
 * The preview of the present choices. Null while one is awaited, or the import runs.
 * @type {{question: string | null, taken_names: Record<string, string>} | null}
 */
let previewed = null;

/** @param {string} message @param {boolean} [bad] */
function say(message, bad = false) {
  Object.assign(byId("outcome"), { textContent: message, hidden: !message });
  byId("outcome").classList.toggle("error", bad);
}

/** Open the options at the one that the message names. @param {string} message */
function ask(message) {
  say(message, true);
  const flag = /the ([a-z-]+) option/.exec(message)?.[1];
  const field = form.querySelector(`[data-flag="${flag}"] input, select[name="${flag}"]`);
  field?.closest("details")?.setAttribute("open", "");
  if (field instanceof HTMLElement) field.focus({ preventScroll: true });
}

/** @param {"previews" | "runs"} path @returns {Promise<number>} the job */
function send(path) {
  const body = new FormData();
  const left = [uploaded && "file", ...(path === "previews" ? ["media", "name"] : [])];
  for (const [name, value] of new FormData(form)) {
    if ((value instanceof File ? value.name : value) && !left.includes(name))
      body.append(name, value);
  }
  if (uploaded) body.append("preview", `${uploaded}`);
  say("Uploading…");
  return sendFiles(`projects/${form.dataset.project}/${path}/`, body, progress);
}

/** @param {"previews" | "runs"} path @returns {Promise<any>} the finished job, unless it failed or is outdated */
async function run(path) {
  const mine = ++turn;
  previewed = null;
  [submit.disabled, progress.hidden] = [true, false];
  try {
    const id = await send(path);
    if (mine === turn) uploaded = path === "previews" ? id : 0;
    while (mine === turn) {
      const job = await api(`jobs/${id}/`);
      if (job.state === "failed") throw new Error(job.error);
      if (job.state === "done") return mine === turn ? job : null;
      say(job.no_worker ? NO_WORKER : "Reading…", job.no_worker);
      progress.value = job.progress;
      await pause(150);
    }
  } catch (error) {
    if (mine === turn) ask(messageOf(error));
  } finally {
    if (mine === turn) [submit.disabled, progress.hidden] = [false, true];
  }
}

form.addEventListener("change", async ({ target }) => {
  const name = target instanceof Element && target.getAttribute("name");
  if (name === "file") uploaded = 0;
  if (name === "name" || name === "media" || !find("[name=file]", HTMLInputElement).value) return;
  const preview = (await run("previews"))?.result;
  if (!preview) return;
  previewed = preview;
  showPreview(preview);
  if (preview.question) ask(preview.question);
  submit.disabled = true;
  checkName();
});

/** The preview lists the taken names, so that typing one needs no new preview. */
function checkName() {
  if (!previewed || previewed.question) return;
  const name = runName.value.trim().replace(/\s+/g, " ").normalize("NFC");
  const reason = new Map(Object.entries(previewed.taken_names)).get(name) ?? "";
  say(reason, true);
  submit.disabled = Boolean(reason);
}

runName.addEventListener("input", checkName);

form.addEventListener("keydown", (event) => {
  // Enter in an option asks for a new preview, not for the import.
  if (
    event.key !== "Enter" ||
    !(event.target instanceof HTMLInputElement) ||
    !event.target.closest("#options")
  )
    return;
  event.preventDefault();
  event.target.blur();
});

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const job = await run("runs");
  if (job) location.assign(`${ROOT}runs/${job.run}/`);
});
