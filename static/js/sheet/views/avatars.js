/** Show who is here: in the header, and on the cell that each is on. */

import { button, byId, fill } from "../../dom.js";
import { repaintOn } from "../state/signal.js";
import { toast } from "./messages.js";

const COLOURS = ["green", "purple", "teal", "pink", "olive"];

/** @param {Person} person */
const colourOf = ({ username }) =>
  COLOURS[[...username].reduce((sum, letter) => sum + letter.charCodeAt(0), 0) % COLOURS.length];

/** @param {HTMLElement} element @param {Person | undefined} person */
export function markPerson(element, person) {
  if (person) Object.assign(element.dataset, { person: person.username });
  else delete element.dataset.person;
  element.style.setProperty("--person", person ? `var(--${colourOf(person)})` : null);
}

/** @param {State} state */
export function showPeople({ team, view, cursor }) {
  /** @param {string} username */
  const goTo = (username) => {
    const row = view.indexOf(
      team.others.find((each) => each.username === username)?.position ?? -1,
    );
    return row < 0
      ? toast(`${username} is on a row that your filter leaves out.`)
      : cursor.moveTo({ row });
  };
  let shown = "";
  repaintOn([team.changed], () => {
    const names = `${team.others.map((person) => person.username)}`;
    if (names === shown) return;
    shown = names;
    const avatars = team.others.map((person) => {
      const { username } = person;
      const avatar = button(
        `avatar ${colourOf(person)}`,
        () => goTo(username),
        [...username][0].toUpperCase(),
      );
      return Object.assign(avatar, {
        title: `${username} is here`,
        ariaLabel: `Go to ${username}`,
      });
    });
    fill(byId("people"), ...avatars);
  });
}
