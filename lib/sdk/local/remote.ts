/** Hosts that serve the same repositories as another, over ssh. */
const SAME_HOST = new Map([
  ["ssh.github.com", "github.com"],
  ["altssh.gitlab.com", "gitlab.com"],
  ["altssh.bitbucket.org", "bitbucket.org"],
  ["ssh.dev.azure.com", "dev.azure.com"],
]);

const AS_URL = /^(?!file:)[a-z][a-z\d+.-]*:\/\/(?:.*@)?(\[[^\]]+\]|[^/:?#]+)(?::\d*)?(\/[^?#]*)?(?:[?#].*)?$/is;
/** `user@host:path`. One letter before the colon is a drive. */
const AS_SCP = /^(?!file:)(?:[^/]*@)?(\[[^\]]+\]|[^/:]{2,}):(.*)$/s;

/**
 * A remote as `host/path`, which is the same over ssh and https, and holds no credential. Undefined for a folder.
 * `hostOf` gives the host behind a name that may be an alias of ssh's.
 */
export function repositoryOf(remote: string, hostOf: (name: string) => string): string | undefined {
  // `codecommit::region://name` and the like name a helper first.
  const address = remote.replace(/^[\w+.-]+::/, "");
  // A query may hold a token, and an @. Else all before the last @ is the user's, whatever a password holds.
  const bare = address.replace(/\?[\w-]+=.*$/s, "");
  const [, name, path = ""] = AS_URL.exec(bare) ?? (bare.includes("://") ? [] : (AS_SCP.exec(bare) ?? []));
  if (name === undefined) return undefined;
  const named = (/^(?:https?|git):/i.test(bare) ? name : hostOf(name)).toLowerCase().replace(/^www\./, "");
  const host = SAME_HOST.get(named) ?? named;
  const parts = path.split("/").filter((part) => part !== "");
  // Azure DevOps and Bitbucket Server put a word of their own in one kind of address only.
  const isFiller = (part: string, place: number): boolean =>
    host === "dev.azure.com" ? part === "_git" || part === "v3" : part === "scm" && place === 0 && parts.length === 3;
  return [host, ...parts.filter((part, place) => !isFiller(part, place))].join("/").replace(/\.git$/i, "");
}
