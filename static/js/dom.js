/** Building and finding elements. Text goes in as text, never as HTML. */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} [properties]
 * @param {Child[]} children
 */
export function make(tag, properties, ...children) {
  const element = document.createElement(tag);
  Object.assign(element, properties);
  return fill(element, ...children);
}

/**
 * @template {Element} Parent
 * @param {Parent} parent
 * @param {Child[]} children
 */
export function fill(parent, ...children) {
  const present = children.filter((child) => child || child === 0);
  parent.replaceChildren(...present.map((child) => (child instanceof Node ? child : `${child}`)));
  return parent;
}

/**
 * Like `fill`, but the button with the same name as the focused one gets the focus.
 * @param {Element} parent
 * @param {Child[]} children
 */
export function fillKeepingFocus(parent, ...children) {
  const name = parent.querySelector("button:focus")?.getAttribute("name");
  fill(parent, ...children);
  [...parent.querySelectorAll("button")].find((button) => button.name === name)?.focus();
}

/**
 * Show a message in an element, or hide the element if there is none.
 * @param {Element} element
 * @param {string} [message]
 */
export const showText = (element, message) =>
  Object.assign(element, { textContent: message, hidden: !message });

/**
 * @template {Element} Kind
 * @param {string} selector
 * @param {new () => Kind} kind
 * @param {ParentNode} [within]
 */
export function find(selector, kind, within = document) {
  const element = within.querySelector(selector);
  if (!(element instanceof kind)) throw new Error(`The page has no ${selector}`);
  return element;
}

/** @param {string} id */
export const byId = (id) => find(`#${id}`, HTMLElement);

/**
 * @param {string} className
 * @param {() => unknown} onclick
 * @param {Child[]} children
 */
export const button = (className, onclick, ...children) =>
  make("button", { type: "button", className, onclick }, ...children);

/** The focused element. A field that keeps the focus after its dialog has closed is ignored. */
export function focused() {
  const element = document.activeElement;
  return !element || element.closest("dialog:not([open])") ? document.body : element;
}

/** Whether the focus is in a field, a dialog or a menu, where it must be left alone. */
export const isTyping = () =>
  focused().closest("input, textarea, select, dialog, .menu[open]") !== null;

/**
 * Enter also confirms a word in an input method; Safari reports that only as key code 229.
 * @param {KeyboardEvent} event
 */
export const isComposing = (event) => event.isComposing || event.keyCode === 229;

/** Save a blob as a download. @param {Blob} content @param {string} name */
export function saveFile(content, name) {
  const href = URL.createObjectURL(content);
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
