const BASE = "http://holdfast.invalid";

/** Where to go after signing in: the given path if it stays on this site, or else the overview. */
export function localPath(path: unknown): string {
  const url = typeof path === "string" && path.startsWith("/") ? URL.parse(path, BASE) : null;
  if (url?.origin !== BASE || url.pathname.startsWith("//")) return "/";
  // Next's router adds this to its own requests.
  if (url.searchParams.has("_rsc")) url.searchParams.delete("_rsc");
  return url.pathname + url.search;
}
