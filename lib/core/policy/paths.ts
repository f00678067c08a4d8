/** A path taken apart: where it starts, how far it climbs from there, and the names that follow. */
export interface PathParts {
  /** `""` for the workspace, `/`, or a home such as `~` or `~ada`. */
  root: string;
  climbs: number;
  segments: string[];
}

export function splitPath(path: string): PathParts {
  const names = path.split("/");
  const root = path.startsWith("/") ? "/" : path.startsWith("~") ? (names.shift() ?? "~") : "";
  const segments: string[] = [];
  let climbs = 0;
  for (const name of names) {
    if (name === "" || name === ".") continue;
    if (name !== "..") segments.push(name);
    else if (segments.pop() === undefined && root !== "/") climbs += 1;
  }
  return { root, climbs, segments };
}

/**
 * Resolves `.`, `..` and doubled slashes by spelling alone, so it suits plain paths and patterns alike.
 * The workspace is `.`. A path outside it keeps its leading `/`, `~` or `..`.
 */
export function normalisePath(path: string, cwd?: string): string {
  const standsAlone = !cwd || path.startsWith("/") || path.startsWith("~");
  const { root, climbs, segments } = splitPath(standsAlone ? path : `${cwd}/${path}`);
  const rest = climbs === 0 ? segments.join("/") : [...Array<string>(climbs).fill(".."), ...segments].join("/");
  if (root === "/") return `/${rest}`;
  if (root !== "") return rest === "" ? root : `${root}/${rest}`;
  // Without its "./", a workspace file named "~x" would read as somebody's home.
  return rest.startsWith("~") ? `./${rest}` : rest || ".";
}
