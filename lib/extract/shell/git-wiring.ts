// An adapter looks at a repository's hooks and settings before a command runs, so it misses those that the command writes.
import { normalisePath, overlaps } from "../../core/policy/glob/glob.ts";
import type { Findings } from "./findings.ts";

/** With a HEAD of its own, any folder can pass for a repository. */
const WIRING = [".git", ".git/config", ".git/commondir", ".git/hooks/*", "HEAD"];
/** `core.hooksPath` may name any folder. */
const HOOK =
  /(?:^|\/)(?:(?:pre|post)-(?:commit|merge|merge-commit|checkout|push|rebase|rewrite|receive|update)|(?:prepare-)?commit-msg)$/;

/** A folder and those above it, short of the workspace, whose own .git is left to the rules. */
function withParents(folder: string): string[] {
  const segments = folder.split("/");
  return segments
    .map((_, at) => segments.slice(0, at + 1).join("/"))
    .filter((one) => !/^$|^\.$|(?:^|\/)\.\.$/.test(one));
}

export class GitWiring {
  /** Where git is run. */
  readonly folders = new Set<string>();
  readonly #written = new Set<string>();
  readonly #findings: Findings;

  constructor(findings: Findings) {
    this.#findings = findings;
  }

  written(entry: string): void {
    // A clone or a checkout brings no settings or hooks with it.
    const isCheckout = /^(?:git (?!mv)|gh (?:repo|pr) )/.test(this.#findings.commandName ?? "") && entry.endsWith("**");
    if (!isCheckout) this.#written.add(entry);
  }

  check(): void {
    if (this.folders.size === 0) return;
    const tops = new Set([...this.folders].flatMap(withParents));
    const wiring = [...tops].flatMap((top) => WIRING.map((name) => normalisePath(name, top)));
    for (const entry of this.#written) {
      const reaches = (path: string): boolean => {
        this.#findings.spend((entry.length + path.length) * 4);
        return overlaps("write", entry, path);
      };
      if (HOOK.test(entry) || wiring.some(reaches)) return this.#findings.doubt("git_settings");
    }
  }
}
