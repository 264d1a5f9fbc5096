/** Keep a report's page up to date: when a newer report exists, fetch the page and swap it in. */

import { api, sleep } from "../api.js";
import { byId, find } from "../dom.js";

/**
 * Replace the content of `shown` with that of `fresh`, but keep `kept` in place of `freshCopy`.
 * @param {Node} shown @param {Node} fresh @param {ChildNode} kept @param {ChildNode} freshCopy
 */
function swapAround(shown, fresh, kept, freshCopy) {
  const [parent, freshParent] = [kept.parentElement, freshCopy.parentElement];
  if (!parent || !freshParent) return;
  for (const node of [...parent.childNodes]) if (node !== kept) node.remove();
  const nodes = [...freshParent.childNodes];
  kept.before(...nodes.slice(0, nodes.indexOf(freshCopy)));
  kept.after(...nodes.slice(nodes.indexOf(freshCopy) + 1));
  if (parent !== shown) swapAround(shown, fresh, parent, freshParent);
}

async function refresh() {
  const shown = byId("live");
  const report = await api(`sheets/${shown.dataset.sheet}/report/`);
  byId("no-worker").hidden = !report.no_worker;
  const typing = shown.querySelector("input:not([type=checkbox]):focus");
  if (report.stale !== false || `${report.basis}` === shown.dataset.shown || typing) return;
  const html = await (await fetch(location.href)).text();
  const page = new DOMParser().parseFromString(html, "text/html");
  const fresh = find("#live", HTMLElement, page);
  // Only what surrounds the menu is swapped, so that it stays open and a click on it is not lost.
  const menu = shown.querySelector("#share");
  if (menu) swapAround(shown, fresh, menu, find("#share", HTMLElement, fresh));
  else shown.replaceChildren(...fresh.childNodes);
  Object.assign(shown.dataset, fresh.dataset);
  document.dispatchEvent(new Event("report-changed"));
}

for (;;) {
  await sleep(byId("live").dataset.shown ? 1000 : 300);
  // After a failure, the next poll tries again.
  if (!document.hidden) await refresh().catch(() => sleep(2000));
}
