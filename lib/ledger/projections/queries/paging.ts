export interface Paging {
  /** Only records below this index. Pass a page's `next` to get the page after it. */
  before?: number;
  /** The default is 100. */
  limit?: number;
}

/** Newest first. */
export interface Page<Row> {
  rows: Row[];
  /** How many match below `before`, this page's included. */
  count: number;
  /** A search looks at its newest 20,000 hits at a time. With this set, it had more, and `count` is a floor. */
  isCapped?: boolean;
  /** Absent on the last page. */
  next?: number;
}

export const PAGE_SIZE = 100;

export function nextAfter({ indexes, count }: { indexes: number[]; count: number }): number | undefined {
  return count > indexes.length ? indexes.at(-1) : undefined;
}

/** `{ agent: "planner" }` is the tag `agent:planner`. */
export function tagsOf(fields: Record<string, string | boolean | undefined>, prefix = ""): string[] {
  return Object.entries(fields).flatMap(([name, value]) => (value === undefined ? [] : `${prefix}${name}:${value}`));
}
