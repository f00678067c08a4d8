const AUTHORITY = /^[A-Za-z][A-Za-z0-9+.-]*:\/\/([^/?#]*)/;
/** WHATWG parsers drop or reinterpret these where curl and Python keep them, or the reverse. */
const READ_DIFFERENTLY = /[\\\s\p{Cc}]/u;
const HOST_AND_PORT = /^(\[[0-9A-Fa-f:.]+\]|[^:@%[\]]+)(?::\d*)?$/;
/** Letters that IDNA 2003 and IDNA 2008 turn into different hosts. */
const IDNA_DEVIATIONS = /[ßẞς]|\u200c|\u200d/;
const CANONICAL_HOST = /^(?:\[[0-9a-f:]+\]|[a-z0-9_-]+(?:\.[a-z0-9_-]+)*)$/;
const MAPPED_IPV4 = /^\[::ffff:([0-9a-f]{1,4}):([0-9a-f]{1,4})\]$/;
const MAX_AUTHORITY_LENGTH = 4096;
const MAX_HOST_LENGTH = 253;

/**
 * The host that a URL reaches: lower case, punycode, addresses in their usual form, and no port, userinfo or final dot.
 * Undefined when it has none, or when two URL parsers could find different hosts in it.
 */
export function hostOf(url: string): string | undefined {
  const authority = AUTHORITY.exec(url)?.[1];
  if (!authority || authority.length > MAX_AUTHORITY_LENGTH || READ_DIFFERENTLY.test(authority)) return undefined;
  // Splitting at the first "@" leaves a second one in the host, where it is refused.
  const written = HOST_AND_PORT.exec(authority.slice(authority.indexOf("@") + 1))?.[1];
  if (written === undefined || IDNA_DEVIATIONS.test(written) || /^file:/i.test(url)) return undefined;
  // Only the web's schemes get their hosts normalised, so every host is read as theirs.
  if (!URL.canParse(`http://${authority}`)) return undefined;
  const host = new URL(`http://${authority}`).hostname.replace(/\.$/, "");
  return host.length <= MAX_HOST_LENGTH && CANONICAL_HOST.test(host) ? unmapped(host) : undefined;
}

/** `[::ffff:7f00:1]` reaches 127.0.0.1, and a rule on that address must see it. */
function unmapped(host: string): string {
  const halves = MAPPED_IPV4.exec(host)?.slice(1);
  if (halves === undefined) return host;
  return halves.flatMap((half: string): number[] => [parseInt(half, 16) >> 8, parseInt(half, 16) & 0xff]).join(".");
}
