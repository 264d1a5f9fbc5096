/** Show the teammates who have the sheet open, as avatars and on their current cells. */

import { button, byId, fill } from "../../dom.js";
import { repaintOn } from "../state/signal.js";
import { toast } from "./messages.js";

const COLOURS = ["green", "purple", "teal", "pink", "olive"];

/** @param {string} username */
const colourOf = (username) =>
  COLOURS[[...username].reduce((sum, letter) => sum + letter.charCodeAt(0), 0) % COLOURS.length];

/** @param {HTMLElement} element @param {Teammate | undefined} person */
export function markTeammate(element, person) {
  if (person) Object.assign(element.dataset, { person: person.username });
  else delete element.dataset.person;
  element.style.setProperty("--person", person ? `var(--${colourOf(person.username)})` : null);
}

/** @param {State} state */
export function showAvatars({ team, rowList, cursor }) {
  /** @param {string} username */
  const goTo = (username) => {
    const teammate = team.others.find((person) => person.username === username);
    const row = rowList.indexOf(teammate?.position ?? -1);
    if (row < 0) toast(`${username} is on a row that your filter leaves out.`);
    else cursor.moveTo({ row });
  };
  const usernames = () => team.others.map((person) => person.username);
  /** @param {string} username */
  const avatar = (username) => {
    const initial = [...username][0].toUpperCase();
    const element = button(`avatar ${colourOf(username)}`, () => goTo(username), initial);
    return Object.assign(element, { title: `${username} is here`, ariaLabel: `Go to ${username}` });
  };
  const paint = () => fill(byId("people"), ...usernames().map(avatar));
  repaintOn([team.changed], paint, () => usernames().join());
}
