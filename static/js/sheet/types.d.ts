// The types of REST responses, and of what the scripts pass to one another.

/** A value with its 95% confidence interval. */
type Estimate = { value: number; low: number; high: number };
/** The content of an element. `false`, `null` and `undefined` are left out. */
type Child = Node | string | number | false | null | undefined;
type TaskKind = typeof import("./task_kinds/defaults.js").DEFAULTS;
type Verdict = "ok" | "mislabeled" | "no_class_fits" | "ambiguous";

interface Category {
  id: number;
  name: string;
  definition: string;
  idea: string;
  colour: string;
  /** A row can have only one category of each group. */
  group: "" | "stage" | "search";
  rule: object | null;
}

interface Sheet {
  id: number;
  project: number;
  kind: "errors" | "correct";
  size: number;
  sample: number;
  revision: number;
  task: string;
  hand_picked: boolean;
  inputs: string[];
  stage_outputs: Record<string, string>;
  media_column: string | null;
  media_kind: "image" | "audio" | null;
  categories: Category[];
  sign_off: object | null;
}

interface RowComment {
  id: string;
  author: string | null;
  text: string;
  reply_to: string | null;
}

/** What people and rules have recorded on a row. */
interface Marks {
  example: string;
  position: number;
  revision: number;
  reviewed: boolean;
  covers: number[] | null;
  tags: number[];
  cleared: number[];
  verdict: Verdict | null;
  corrected_label: string | null;
  comments: RowComment[];
  blind: boolean;
  owed_on: number | null;
  opinions: { author: string; tags: number[]; covers: number[] }[];
  disputed: boolean;
  ruled: number[];
  carried_from: string | null;
}

interface Row extends Marks, Example {
  other_prediction?: string | null;
  other_right?: boolean | null;
}

interface Example {
  example: string;
  label: string;
  prediction: string;
  confidence: number | null;
  inputs: Record<string, unknown>;
  image: string | null;
  thumbnail: string | null;
  audio: string | null;
}

/** `blind` says whether the edit was made as part of a second opinion. */
type Edit = { example: string; blind?: boolean } & (
  | { category: number; value: boolean | null }
  | { verdict: Verdict | null; corrected_label: string | null }
  | { comment: string; comment_id: string; reply_to?: string | null }
  | { reviewed: boolean; covers?: number[] | null; undo?: boolean }
  | { settled: boolean }
);

interface CategoryStats {
  count: number;
  tagged: number;
  checked: number;
  unknown?: number;
  share: Estimate | null;
  ceiling: Estimate | null;
}

interface SheetReport {
  provisional: boolean;
  saturated: boolean;
  disputed: number;
  reviewed: number;
  error_rate: Estimate | null;
  error_rate_of: string;
  categories: (CategoryStats & { id: number })[];
  groups: Pick<SheetReport, "categories">[];
  mislabels: CategoryStats;
}

interface Teammate {
  username: string;
  position: number;
  column: string;
  holds: number[];
}

/** The data that the server puts in the page. */
interface PageData {
  /** Another run, whose predictions are shown beside this one's. */
  against: { id: number; name: string } | null;
  sheet: Sheet;
  reviewed: number[];
  blind: number[];
  owed_elsewhere: number | null;
  others: Teammate[];
  account: number;
  user: string;
  role: "viewer" | "annotator" | "owner";
  storage: string;
  /** What other pages call this sheet. */
  title: string;
}

type EditableColumnKind = "category" | "verdict" | "comments";

/** `id` is also the column's name in the `ordering` parameter. */
interface Column {
  id: string;
  kind: EditableColumnKind | "number" | "media" | "input" | "label" | "prediction" | "other";
  title: string;
  width: number;
  pinned?: boolean;
  /** It takes up the width that is left. */
  flex?: boolean;
  key?: string;
  input?: string;
  category?: Category;
}

/** The sheet's state. It touches no element; the views listen to its signals. */
interface State {
  taskKind: TaskKind;
  store: import("./state/store.js").Store;
  outbox: import("./state/outbox.js").Outbox;
  rowList: import("./state/row-list.js").RowList;
  columns: import("./state/columns.js").Columns;
  cursor: import("./state/cursor.js").Cursor;
  editing: import("./state/editing.js").Editing;
  feed: import("./state/feed.js").Feed;
  team: import("./state/team.js").Team;
  queue: import("./state/queue.js").Queue;
}

/** A way to show the rows: the grid, one at a time, or the gallery. */
interface SheetView {
  element: HTMLElement;
  /** How far each key moves the cursor, in rows. Without `across`, left and right change column. */
  readonly steps: { across?: number; down: number; page: number };
  /** Bring the cursor into view, and focus it unless someone is typing. */
  follow(takeFocus?: boolean): void;
}

declare const agGrid: typeof import("ag-grid-community");
