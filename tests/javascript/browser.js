/**
 * The few browser globals that the state needs, and a network that tests can break. There is no
 * DOM, so state that reached for an element would fail here. Import this before `api.js`.
 */

const server = JSON.parse(process.env.TEST_SERVER);
const csrfCookie = `${server.csrfCookie}=${"x".repeat(32)}`;
const realFetch = fetch;

/** As in a browser, its items are its own enumerable properties. */
class Storage {
  getItem(key) {
    return Object.hasOwn(this, key) ? this[key] : null;
  }
  setItem(key, value) {
    this[key] = `${value}`;
  }
  removeItem(key) {
    delete this[key];
  }
}

export const browser = {
  user: "owner",
  /** Functions that may delay, fail or repeat the requests whose URL includes their key. */
  routes: new Map(),

  /** Start again with working network and empty local storage. */
  reset() {
    this.routes.clear();
    Object.defineProperty(globalThis, "localStorage", { value: new Storage(), configurable: true });
  },

  /** Keep matching requests from being sent until the returned function is called. */
  delay(urlPart) {
    const { promise, resolve } = Promise.withResolvers();
    this.routes.set(urlPart, (send) => promise.then(send));
    return () => {
      this.routes.delete(urlPart);
      resolve();
    };
  },

  /** Fail matching requests, as when offline, until the returned function is called. */
  disconnect(urlPart) {
    this.routes.set(urlPart, () => Promise.reject(new TypeError("Failed to fetch")));
    return () => this.routes.delete(urlPart);
  },
};

export function fetchAs(user, path, options = {}) {
  const headers = {
    "X-CSRFToken": csrfCookie.split("=")[1],
    ...options.headers,
    Cookie: `${server.sessions[user]}; ${csrfCookie}`,
  };
  return realFetch(server.url + path, { ...options, headers });
}

Object.assign(globalThis, {
  document: Object.assign(new EventTarget(), {
    body: { dataset: { root: "/", csrfCookie: server.csrfCookie } },
    cookie: csrfCookie,
  }),
  innerWidth: 1440,
  location: new URL(server.url),
  history: {
    replaceState(_state, _title, url) {
      globalThis.location = new URL(url, location);
    },
  },
  fetch(path, options) {
    const { user, routes } = browser;
    const send = () => fetchAs(user, path, options);
    const route = [...routes].find(([urlPart]) => path.includes(urlPart))?.[1];
    return route ? route(send) : send();
  },
});
browser.reset();
