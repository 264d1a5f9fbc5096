/** Submit the sign-in form. A chat app's preview runs no script, so it cannot use up the link. */

import { find } from "../dom.js";

const send = () => find("#sign-in-link", HTMLFormElement).requestSubmit();

// A page that the browser loads ahead of time may never be opened.
if ("prerendering" in document && document.prerendering)
  document.addEventListener("prerenderingchange", send);
else send();
