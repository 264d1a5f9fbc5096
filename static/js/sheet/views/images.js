/** Images, with a placeholder where the file is missing. */

import { make } from "../../dom.js";

/**
 * @param {string | null} url
 * @param {string} className
 * @param {Example} row
 */
export function picture(url, className, row) {
  const missing = () => make("span", { className: `${className} no-media` }, "No image");
  if (!url) return missing();
  const alt = `Example ${row.example}`;
  const image = make("img", { className, alt, src: url, draggable: false });
  image.onerror = () => image.replaceWith(missing());
  // A small image is enlarged without smoothing, which would look like blur.
  const sharpen = () =>
    image.classList.toggle("crisp", Math.max(image.naturalWidth, image.naturalHeight) <= 128);
  image.onload = sharpen;
  if (image.complete) sharpen();
  return image;
}

/** @param {string | null | undefined} url */
export function preload(url) {
  if (url) new Image().src = url;
}
