/** Tell the user something: in passing, or until they dismiss it. */

import { messageOf } from "../../api.js";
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
export function problem(message) {
  const notice = make("p", { className: "notice error" }, message);
  notice.append(button("button", () => notice.remove(), "Dismiss"));
  byId("problems").append(notice);
}

/** Run something that asks the server, and say so if it fails. @param {() => unknown} action */
export async function attempt(action) {
  try {
    await action();
  } catch (error) {
    toast(messageOf(error));
  }
}
