/**
 * Ask for confirmation where a form wants it, and submit it once however often it is clicked.
 * This is not a module, because modules run only after the page can already be clicked.
 */

{
  // A person who stopped a slow request may send the form again after this long.
  const SEND_AGAIN_AFTER_MS = 10_000;
  let sentAt = -Infinity;

  // The second click of a double click can land on the next page, on another row's button.
  document.addEventListener("click", (event) => {
    const button = event.target instanceof Element ? event.target.closest("button") : null;
    if (event.detail > 1 && button?.type === "submit") event.preventDefault();
  });

  document.addEventListener("submit", (event) => {
    const form = event.target;
    if (!(form instanceof HTMLFormElement) || event.defaultPrevented) return;
    const isPost = form.getAttribute("method") === "post";
    const question = event.submitter?.dataset.confirm ?? form.dataset.confirm;
    const sending = isPost && performance.now() - sentAt < SEND_AGAIN_AFTER_MS;
    if (sending || (question && !confirm(question))) event.preventDefault();
    else if (isPost) sentAt = performance.now();
  });

  // Going back restores the page as it was left.
  window.addEventListener("pageshow", () => {
    sentAt = -Infinity;
  });
}
