/**
 * Edits that the server has not saved, in the browser's storage. Under each sheet's name there are:
 *
 *   :edits:KEY    one batch, so that two tabs never overwrite each other
 *   :refused:KEY  why Eyeball refused that batch; it is sent again only when its author asks
 *   :about        what other pages need to name the sheet and lead to it
 */

/** @typedef {{key: string, edits: Edit[], refusal?: string}} StoredBatch */
/** @typedef {{title: string, url: string, categories: Record<number, string>}} About */

export class StoredEdits {
  /** The sheets on which this account has edits here. @param {string} account the start of their names */
  static allOf(account) {
    const names = Object.keys(localStorage)
      .filter((name) => name.startsWith(account) && name.includes(":edits:"))
      .map((name) => name.slice(0, name.lastIndexOf(":edits:")));
    return [...new Set(names)].sort().map((name) => new StoredEdits(name));
  }

  /** @param {string} name */
  constructor(name) {
    this.name = name;
  }

  /** @returns {About | null} */
  get about() {
    return JSON.parse(localStorage.getItem(`${this.name}:about`) ?? "null");
  }

  /** @returns {StoredBatch[]} oldest first */
  batches() {
    const prefix = `${this.name}:edits:`;
    return Object.entries(localStorage)
      .filter(([name]) => name.startsWith(prefix))
      .map(([name, edits]) => {
        const key = name.slice(prefix.length);
        const refusal = localStorage.getItem(`${this.name}:refused:${key}`) ?? undefined;
        return { key, edits: JSON.parse(edits), refusal };
      })
      .sort((one, other) => (one.key < other.key ? -1 : 1));
  }

  /** @param {StoredBatch} batch @param {About} about @returns {boolean} false if the storage is full */
  keep({ key, edits, refusal }, about) {
    try {
      localStorage.setItem(`${this.name}:edits:${key}`, JSON.stringify(edits));
      if (refusal) localStorage.setItem(`${this.name}:refused:${key}`, refusal);
      else localStorage.removeItem(`${this.name}:refused:${key}`);
      localStorage.setItem(`${this.name}:about`, JSON.stringify(about));
      return true;
    } catch {
      return false;
    }
  }

  /** @param {StoredBatch} batch */
  remove({ key }) {
    localStorage.removeItem(`${this.name}:edits:${key}`);
    localStorage.removeItem(`${this.name}:refused:${key}`);
    if (!Object.keys(localStorage).some((name) => name.startsWith(`${this.name}:edits:`)))
      localStorage.removeItem(`${this.name}:about`);
  }
}
