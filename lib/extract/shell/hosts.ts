import { hostOf } from "../url.ts";
import { type Argument, hasWildcard, textOf } from "./argument.ts";
import type { Site } from "./shell-state.ts";

const SCHEME = /^[A-Za-z][A-Za-z0-9+.-]*:\/\//;

/** Lists the host of a URL, or of a bare `user@host:port`. */
export function reachHost(address: Argument, { analysis: { findings } }: Site): void {
  const text = textOf(address);
  // curl takes `file:/x` for a URL, and expands `{…}` and `[…]` before it looks for the host.
  const url = SCHEME.test(text) ? text : `http://${text}`;
  const [, authority = "", rest = ""] = /^[^/]*\/\/([^/?#]*)(.?)/s.exec(url) ?? [];
  if (address.unknown) findings.doubt("unresolved_expansion");
  if (address.unknown && rest === "") return;
  // An unquoted "?" is a wildcard to the shell, and could match a dot.
  const isClear = !(address.many && rest === "?") && !hasWildcard(authority) && !/[{}]|:$/.test(authority);
  const host = isClear ? hostOf(url) : undefined;
  if (host === undefined) findings.doubt("unclear_host");
  else findings.add("fetch", host);
}

/** The `user@host` of an address in scp's style, `user@host:path`. Undefined for a local path. */
export function remoteOf(address: Argument): Argument | undefined {
  if (SCHEME.test(address.pattern)) return address;
  const host = /^((?:[^/:[]*\[[^/\]]*\])|[^/:]+):/.exec(address.pattern)?.[1];
  return host === undefined ? undefined : { ...address, pattern: `${host}/` };
}
