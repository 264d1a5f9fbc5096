/** Findings: save the report as a file. A plain link would save a 202 or an error as the report. */

import { ApiError, errorMessage, sleep } from "../api.js";
import { byId, saveFile, showText } from "../dom.js";

let busy = false;

/** @param {string} message */
const showStatus = (message) => showText(byId("share-status"), message);

/** @param {string} url @returns {Promise<Blob>} */
async function fetchWhenReady(url) {
  for (;;) {
    const response = await fetch(url).catch(() => null);
    if (response?.status === 200) return response.blob();
    const json = await response?.json().catch(() => null);
    if (response?.status !== 202) throw new ApiError(response?.status ?? 0, json?.detail);
    if (json?.no_worker) showStatus("The report is waiting for a worker, and none is running.");
    await sleep(300);
  }
}

/** @param {string} url */
async function download(url) {
  showStatus("Preparing the report…");
  saveFile(await fetchWhenReady(url), `${byId("live").dataset.filename}.${url.split(".").at(-1)}`);
  showStatus("");
  byId("share").removeAttribute("open");
}

document.addEventListener("click", async ({ target, detail }) => {
  const url = target instanceof HTMLElement && target.dataset.download;
  if (!url || busy || detail > 1) return;
  busy = true;
  await download(url).catch((error) => {
    showStatus(errorMessage(error));
    byId("share").setAttribute("open", "");
  });
  busy = false;
});
