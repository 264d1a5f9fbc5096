/** Keep a page of figures up to date: when a newer report exists, fetch the page again and swap it in. */

import { api, pause } from "./api.js";
import { byId, find } from "./dom.js";

/**
 * Give `shown` the content of `fresh`, but leave `kept` in place of its `twin`.
 * @param {Node} shown @param {Node} fresh @param {ChildNode} kept @param {ChildNode} twin
 */
function swapAround(shown, fresh, kept, twin) {
  const [parent, freshParent] = [kept.parentElement, twin.parentElement];
  if (!parent || !freshParent) return;
  for (const node of [...parent.childNodes]) if (node !== kept) node.remove();
  const nodes = [...freshParent.childNodes];
  kept.before(...nodes.slice(0, nodes.indexOf(twin)));
  kept.after(...nodes.slice(nodes.indexOf(twin) + 1));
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
  await pause(byId("live").dataset.shown ? 1000 : 300);
  // A failed look is followed by the next one.
  if (!document.hidden) await refresh().catch(() => pause(2000));
}
