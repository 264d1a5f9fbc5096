/** What every page does: menus, the theme, copy buttons, repeated form lines and unsent edits. */

import { find } from "./dom.js";
import { showUnsentEdits } from "./unsent-edits.js";

document.addEventListener("click", ({ target }) => {
  if (!(target instanceof HTMLElement) || !target.isConnected) return;
  for (const menu of document.querySelectorAll(".menu[open]")) {
    if (!menu.contains(target) || target.matches("a, #bring-back")) menu.removeAttribute("open");
  }
  if (target.matches("[data-close]")) target.closest("dialog")?.close();
  if (target.dataset.setTheme !== undefined) {
    document.documentElement.dataset.theme = target.dataset.setTheme;
    // biome-ignore lint/suspicious/noDocumentCookie: the Cookie Store API is missing on plain HTTP
    document.cookie = `eyeball_theme=${target.dataset.setTheme}; path=/; max-age=31536000; samesite=lax`;
  }
  if (target.dataset.copy) {
    find(`#${target.dataset.copy}`, HTMLInputElement).select();
    // The Clipboard API is missing on plain HTTP, which Eyeball may use on a local network.
    if (document.execCommand("copy")) target.textContent = "Copied";
  }
});

document.addEventListener("keydown", ({ key }) => {
  const menu = key === "Escape" && document.querySelector(".menu[open]");
  if (!menu) return;
  menu.removeAttribute("open");
  find("summary", HTMLElement, menu).focus();
});

document.addEventListener("signed-out", () => {
  document.getElementById("session-ended")?.removeAttribute("hidden");
});

// Add and remove a form's repeated lines. The Add button comes after a <template> of a blank line.
document.addEventListener("click", ({ target }) => {
  if (!(target instanceof HTMLElement)) return;
  if (target.matches("[data-remove]")) target.closest("[data-line]")?.remove();
  const blank = target.matches("[data-add]") && target.parentElement?.previousElementSibling;
  if (!(blank instanceof HTMLTemplateElement)) return;
  blank.before(blank.content.cloneNode(true));
  blank.dispatchEvent(new Event("change", { bubbles: true }));
  find("select, input", HTMLElement, blank.previousElementSibling ?? document).focus();
});

showUnsentEdits();
