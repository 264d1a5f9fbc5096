/** Upload files for a job, showing how much has been sent. */

import { ApiError, apiUrl, csrfToken } from "../api.js";

const UPLOAD_FAILED =
  "The upload failed. Check that Eyeball is running, and choose the file again.";

/**
 * @param {string} path
 * @param {FormData} body
 * @param {HTMLProgressElement} progress
 * @returns {Promise<number>} the id of the job
 */
export function sendFiles(path, body, progress) {
  // fetch cannot report an upload's progress.
  const request = Object.assign(new XMLHttpRequest(), { responseType: "json" });
  request.open("POST", apiUrl(path));
  request.setRequestHeader("X-CSRFToken", csrfToken());
  request.upload.onprogress = ({ loaded, total }) => {
    progress.value = loaded / total;
  };
  return new Promise((resolve, reject) => {
    request.onloadend = () => {
      if (request.status === 202) resolve(request.response.job);
      else reject(new ApiError(request.status, request.response?.detail ?? UPLOAD_FAILED));
    };
    request.send(body);
  });
}
