/** A browser signs in at once. A chat's preview runs no script, and so leaves the link unspent. */

import { find } from "./dom.js";

const send = () => find("#sign-in-link", HTMLFormElement).requestSubmit();

// A page that the browser loads ahead of time may never be opened.
if ("prerendering" in document && document.prerendering)
  document.addEventListener("prerenderingchange", send);
else send();
