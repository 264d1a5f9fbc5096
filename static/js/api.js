/** Calls to the REST API, as the signed-in user. */

export const ROOT = document.body.dataset.root ?? "/";
const TIMEOUT_MS = 20_000;
const UNREACHABLE = "The server cannot be reached. Check that Eyeball is running.";

export class ApiError extends Error {
  /**
   * @param {number} status 0 when there was no response
   * @param {string} [detail] the reason given in the response
   * @param {boolean} [fromEyeball] the response has the header that Eyeball sets on its refusals
   */
  constructor(status, detail, fromEyeball = false) {
    super(status === 401 ? "You are signed out." : (detail ?? UNREACHABLE));
    this.status = status;
    this.signedOut = status === 401 || (status === 403 && this.message.startsWith("CSRF"));
    /**
     * Eyeball itself read the request and refused it, so sending it again is no use. The status
     * cannot tell: a proxy may answer 404 while Eyeball restarts. Other failures are retried.
     */
    this.permanent = fromEyeball && !this.signedOut && status !== 429;
    if (this.signedOut) document.dispatchEvent(new Event("signed-out"));
  }
}

/** @param {string} path */
export const apiUrl = (path) => `${ROOT}api/v1/${path}`;

/** Read at each call, since signing in again in another tab changes it. */
export function csrfToken() {
  const prefix = `${document.body.dataset.csrfCookie}=`;
  const cookie = document.cookie.split("; ").find((entry) => entry.startsWith(prefix));
  return cookie?.slice(prefix.length) ?? "";
}

/**
 * @param {string} path
 * @param {object} [body]
 * @param {string} [method]
 * @param {boolean} [keepalive] lets the request outlive the page
 * @returns {Promise<any>}
 */
export async function api(path, body, method = body ? "POST" : "GET", keepalive = false) {
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  const response = await send(path, body, { method, keepalive, signal });
  const json = await response?.json().catch(() => null);
  if (response?.ok && json) return json;
  throw toApiError(response, json);
}

/** POST a request that returns a file. It has no timeout. @param {string} path @param {object} body */
export async function apiFile(path, body) {
  const response = await send(path, body, { method: "POST" });
  const header = response?.headers.get("Content-Disposition") ?? "";
  const [, plain, encoded] = /filename="(.+)"|filename\*=utf-8''(.+)/.exec(header) ?? [];
  if (!response?.ok || !(plain || encoded))
    throw toApiError(response, await response?.json().catch(() => null));
  return { content: await response.blob(), name: plain ?? decodeURIComponent(encoded) };
}

/** @param {string} path @param {object | undefined} body @param {RequestInit} options */
const send = (path, body, options) =>
  fetch(apiUrl(path), {
    ...options,
    headers: {
      "X-CSRFToken": csrfToken(),
      // Lets the server ignore a presence request that was overtaken by a later one.
      "Eyeball-Sent-At": `${Date.now()}`,
      ...(body instanceof FormData ? {} : { "Content-Type": "application/json" }),
    },
    body: body instanceof FormData ? body : JSON.stringify(body),
  }).catch(() => null);

/** @param {Response | null} response @param {{detail?: string} | null} json */
const toApiError = (response, json) =>
  new ApiError(response?.status ?? 0, json?.detail, response?.headers.has("Eyeball-Refusal"));

/** @param {unknown} error */
export const errorMessage = (error) => (error instanceof Error ? error.message : `${error}`);

/** @param {number} milliseconds */
export const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
