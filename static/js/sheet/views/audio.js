/** Audio playback. One clip plays at a time, and with autoplay on, each new row plays. */

import { make } from "../../dom.js";
import { Signal } from "../state/signal.js";
import { toast } from "./messages.js";

/** The current row's sound has started or stopped. */
export const playingChanged = new Signal();

let autoplay = false;

/** @returns {HTMLAudioElement | null} */
const player = () => document.querySelector("audio.current");

export const isPlaying = () => player()?.paused === false;

/** @param {boolean} on */
export function setAutoplay(on) {
  autoplay = on;
  for (const box of document.querySelectorAll(".autoplay input"))
    Object.assign(box, { checked: on });
}

/** The current row's player, with the switch for autoplay. @param {string} src */
export function audioPlayer(src) {
  const audio = make("audio", { src, controls: true, className: "current", title: "Play (P)" });
  audio.onplay = () => playingChanged.send();
  audio.onpause = () => {
    // A sound also pauses at its end, and when the next row's takes its place.
    if (audio.isConnected && !audio.ended) setAutoplay(false);
    playingChanged.send();
  };
  const box = make("input", { type: "checkbox", checked: autoplay });
  box.onchange = () => {
    setAutoplay(box.checked);
    if (box.checked) start();
    else audio.pause();
    // Keys do nothing while a field has the focus.
    box.blur();
  };
  const label = make("label", { className: "check autoplay" }, box, "Play each row");
  return [audio, label];
}

/** The P key: stop playback and autoplay if either is on, and otherwise turn autoplay on. */
export function togglePlaying() {
  if (!autoplay && !player()) return toast("This row has no sound.");
  setAutoplay(!autoplay && !isPlaying());
  if (autoplay) start();
  else player()?.pause();
}

/** Play or pause this row alone. */
export function playOnce() {
  setAutoplay(false);
  if (isPlaying()) player()?.pause();
  else start();
}

/** Call it when a new row is shown. */
export function autoplayNewRow() {
  if (autoplay) start();
  playingChanged.send();
}

function start() {
  player()
    ?.play()
    .catch((error) => error.name === "AbortError" || toast("This sound cannot be played."));
}

export function playOneAtATime() {
  /** @param {Event} event */
  const pauseOthers = ({ target }) => {
    for (const audio of document.querySelectorAll("audio")) if (audio !== target) audio.pause();
  };
  document.addEventListener("play", pauseOthers, true);
}
