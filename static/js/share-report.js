/** Findings: save the report as a file. A plain link would save a 202 or an error as the report. */

import { ApiError, messageOf, pause } from "./api.js";
import { byId, make } from "./dom.js";

let busy = false;

/** @param {string} text */
function say(text) {
  Object.assign(byId("share-status"), { textContent: text, hidden: !text });
}

/** @param {string} url @returns {Promise<Blob>} */
async function whenReady(url) {
  for (;;) {
    const response = await fetch(url).catch(() => null);
    if (response?.status === 200) return response.blob();
    const answer = await response?.json().catch(() => null);
    if (response?.status !== 202) throw new ApiError(response?.status ?? 0, answer?.detail);
    if (answer?.no_worker) say("The report is waiting for a worker, and none is running.");
    await pause(300);
  }
}

/** @param {string} url */
async function download(url) {
  say("Preparing the report…");
  const link = make("a");
  link.href = URL.createObjectURL(await whenReady(url));
  link.download = `${byId("live").dataset.filename}.${url.split(".").at(-1)}`;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  say("");
  byId("share").removeAttribute("open");
}

document.addEventListener("click", async ({ target, detail }) => {
  const url = target instanceof HTMLElement && target.dataset.download;
  if (!url || busy || detail > 1) return;
  busy = true;
  await download(url).catch((error) => {
    say(messageOf(error));
    byId("share").setAttribute("open", "");
  });
  busy = false;
});
