/** Messages for the user: toasts, which disappear, and problems, which stay until dismissed. */

import { errorMessage } from "../../api.js";
import { button, byId, make } from "../../dom.js";

const TOAST_MS = 3500;
let timer = 0;

/** @param {string} message */
export function toast(message) {
  byId("toast").textContent = message;
  clearTimeout(timer);
  timer = setTimeout(() => byId("toast").replaceChildren(), TOAST_MS);
}

/** @param {string} message */
export function showProblem(message) {
  const notice = make("p", { className: "notice error" }, message);
  notice.append(button("button", () => notice.remove(), "Dismiss"));
  byId("problems").append(notice);
}

/** A button that shows a toast if its action fails. @type {typeof button} */
export const actionButton = (className, action, ...children) =>
  button(className, () => tryOrToast(action), ...children);

/** Run an action, and show a toast if it fails. @param {() => unknown} action */
export async function tryOrToast(action) {
  try {
    await action();
  } catch (error) {
    toast(errorMessage(error));
  }
}
