/**
 * Edits that the server has not saved yet, in local storage. Each sheet's prefix has these keys:
 *
 *   :edits:KEY    one batch, so that two tabs never overwrite each other
 *   :refused:KEY  why Eyeball refused that batch; it is sent again only when its author asks
 *   :about        the sheet's title, URL and category names, for other pages
 */

/** @typedef {{key: string, edits: Edit[], refusal?: string}} StoredBatch */
/** @typedef {{title: string, url: string, categories: Record<number, string>}} SheetInfo */

/** @param {StoredBatch[]} batches */
export const editsIn = (batches) => batches.flatMap((batch) => batch.edits);

export class StoredEdits {
  /** One for each sheet on which this account has unsaved edits. @param {string} account a key prefix */
  static allOf(account) {
    const prefixes = Object.keys(localStorage)
      .filter((name) => name.startsWith(account) && name.includes(":edits:"))
      .map((name) => name.slice(0, name.lastIndexOf(":edits:")));
    return [...new Set(prefixes)].sort().map((name) => new StoredEdits(name));
  }

  /** @param {string} prefix */
  constructor(prefix) {
    this.prefix = prefix;
  }

  /** @returns {SheetInfo | null} */
  get sheetInfo() {
    return JSON.parse(localStorage.getItem(`${this.prefix}:about`) ?? "null");
  }

  /** @returns {StoredBatch[]} oldest first */
  batches() {
    const prefix = `${this.prefix}:edits:`;
    return Object.entries(localStorage)
      .filter(([name]) => name.startsWith(prefix))
      .map(([name, edits]) => {
        const key = name.slice(prefix.length);
        const refusal = localStorage.getItem(`${this.prefix}:refused:${key}`) ?? undefined;
        return { key, edits: JSON.parse(edits), refusal };
      })
      .sort((one, other) => (one.key < other.key ? -1 : 1));
  }

  /** @param {StoredBatch} batch @param {SheetInfo} sheetInfo @returns {boolean} false if the storage is full */
  save({ key, edits, refusal }, sheetInfo) {
    try {
      localStorage.setItem(`${this.prefix}:edits:${key}`, JSON.stringify(edits));
      if (refusal) localStorage.setItem(`${this.prefix}:refused:${key}`, refusal);
      else localStorage.removeItem(`${this.prefix}:refused:${key}`);
      localStorage.setItem(`${this.prefix}:about`, JSON.stringify(sheetInfo));
      return true;
    } catch {
      return false;
    }
  }

  /** @param {StoredBatch} batch */
  remove({ key }) {
    localStorage.removeItem(`${this.prefix}:edits:${key}`);
    localStorage.removeItem(`${this.prefix}:refused:${key}`);
    if (!Object.keys(localStorage).some((name) => name.startsWith(`${this.prefix}:edits:`)))
      localStorage.removeItem(`${this.prefix}:about`);
  }
}
