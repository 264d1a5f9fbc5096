/** Reload the page once the job that it is waiting for has ended. */

import { api, sleep } from "./api.js";
import { byId } from "./dom.js";

const jobId = document.getElementById("await-job")?.dataset.job;
while (jobId) {
  await sleep(250);
  const job = await api(`jobs/${jobId}/`).catch(() => sleep(2000));
  byId("no-worker").hidden = !job?.no_worker;
  if (job?.state === "done" || job?.state === "failed") {
    location.reload();
    break;
  }
}
