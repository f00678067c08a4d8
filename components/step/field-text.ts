const PATH_LISTS = ["creates", "writes", "deletes", "opened", "worktrees"];

/** One field of an action, for reading. */
export function fieldText(name: string, value: unknown): string {
  if (typeof value === "string") return value;
  if (!PATH_LISTS.includes(name)) return JSON.stringify(value, null, 2);
  // A name with a line break in it must not pass for two paths.
  return (value as string[]).map((path) => (/[\r\n]/.test(path) ? JSON.stringify(path) : path)).join("\n");
}
