// Says where a task is started. It reads a few small files, since git takes too long to start.
import { readFileSync } from "node:fs";
import { homedir, userInfo } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { defined } from "../../core/records/json.ts";
import type { TaskAction } from "../../core/records/step.ts";
import { repositoryOf } from "./remote.ts";
import { pathWithin, realPath } from "./workspace.ts";
import { type Repository, repositoryAround } from "./worktrees.ts";

const LONGEST_NAME = 256;
/** A clone of a folder is followed to that folder's own remote, so many times at most. */
const MOST_HOPS = 4;

type Settings = [key: string, value: string][];

/** A file that cannot be read says nothing, and must not keep the agent from working. */
function textOf(file: string): string {
  try {
    return readFileSync(file, "utf8").replace(/^\ufeff/, "");
  } catch {
    return "";
  }
}

/** A git configuration's settings in order, each under a key such as `remote.origin.url`. It follows no `include`. */
function settingsIn(file: string): Settings {
  const settings: Settings = [];
  let section = "";
  for (const line of textOf(file).split(/\r?\n/)) {
    const [heading, name, sub] = /^\s*\[([\w.-]+)(?:\s+"(.*?)")?\]/.exec(line) ?? [""];
    if (name !== undefined) section = [name.toLowerCase(), sub ?? []].flat().join(".");
    const [, key, value] = /^\s*([\w-]+)\s*=((?:"[^"]*"|[^"#;])*)/.exec(line.slice(heading.length)) ?? [];
    if (key !== undefined) settings.push([`${section}.${key.toLowerCase()}`, value!.trim().replaceAll('"', "")]);
  }
  return settings;
}

function userSettings(): Settings {
  const folder = process.env.XDG_CONFIG_HOME || join(homedir(), ".config");
  return [join(folder, "git", "config"), join(homedir(), ".gitconfig")].flatMap(settingsIn);
}

/** People with two accounts write `github-work` or `github.com-work`. A real host's name stands, wherever ssh sends it. */
function hostBehind(name: string): string {
  for (const block of textOf(join(homedir(), ".ssh", "config")).split(/^\s*(?=(?:Host|Match)\b)/im)) {
    const names = /^Host[\s=]+(.*)/i.exec(block)?.[1]!.trim().split(/\s+/);
    const host = /^\s*HostName[\s=]+"?([\w.-]+)"?\s*$/im.exec(block)?.[1];
    if (host !== undefined && names?.includes(name)) return !name.includes(".") || name.includes(host) ? host : name;
  }
  return name;
}

/** The address of `origin`, or else of the first remote. A shorthand such as `gh:acme/shop` is written out. */
function remoteIn(own: Settings, ofUser: Settings): string | undefined {
  const remotes = own.filter(([key, value]) => /^remote\..+\.url$/.test(key) && value !== "");
  const address = (remotes.find(([key]) => key === "remote.origin.url") ?? remotes[0])?.[1];
  // A whole address is rewritten only to reach a mirror or add a token, which is one person's affair.
  if (address === undefined || /:\/\/|@/.test(address)) return address;
  const [key, start] =
    [...ofUser, ...own].findLast(([name, value]) => /^url\..+\.insteadof$/.test(name) && address.startsWith(value)) ??
    [];
  return key === undefined ? address : key.slice("url.".length, -".insteadof".length) + address.slice(start!.length);
}

/** A repository of dotfiles does not make home a project. */
function repositoryHolding(folder: string): Repository | undefined {
  try {
    const found = repositoryAround(realPath(folder));
    return found && pathWithin(found.top, realPath(homedir())) === undefined ? found : undefined;
  } catch {
    return undefined;
  }
}

/** The repository's name where it has a remote, and else the name of its first folder. */
function nameOf(common: string, ofUser: Settings, hops: number): { repository: string } | { folder: string } {
  const main = basename(common).startsWith(".") ? dirname(common) : common;
  const folder = { folder: basename(main).replace(/\.git$/, "") };
  const remote = remoteIn(settingsIn(join(common, "config")), ofUser);
  const repository = remote === undefined ? undefined : repositoryOf(remote, hostBehind);
  if (repository !== undefined) return { repository };
  if (hops === MOST_HOPS) return folder;
  if (remote === undefined) {
    // Or `git init` would take a folder out of its project.
    const outer = repositoryHolding(dirname(main));
    const named = outer && nameOf(outer.common, ofUser, hops + 1);
    return named && "repository" in named ? named : folder;
  }
  const source = resolve(main, remote.replace(/^file:\/\//, ""));
  const cloned = repositoryHolding(source);
  return nameOf(cloned?.top === source ? cloned.common : source, ofUser, hops + 1);
}

/** As the gate takes a name. */
function fitted(text: string | undefined): string | undefined {
  return text?.slice(0, LONGEST_NAME).replace(/\p{C}/gu, "").trim() || undefined;
}

function loginName(): string | undefined {
  try {
    return userInfo().username;
  } catch {
    // A container's user may have no entry in /etc/passwd.
    return process.env.USER;
  }
}

/** The name in the user's own git settings. */
export function gitUserName(): string | undefined {
  return fitted(userSettings().findLast(([key]) => key === "user.name")?.[1]);
}

/** The branch that is checked out around a folder, or the start of the commit's hash where none is. */
export function branchAt(folder: string): string | undefined {
  const own = repositoryHolding(folder)?.own;
  const head = own === undefined ? "" : textOf(join(own, "HEAD")).trim();
  // A repository that keeps its refs in a table has only a stand-in here.
  if (head.endsWith("/.invalid")) return undefined;
  return fitted(/^ref: refs\/heads\/(.+)/.exec(head)?.[1] ?? /^[\da-f]{12}/.exec(head)?.[0]);
}

/** The project is the same in every clone and worktree of a repository. */
export function originAt(folder: string, client: string): Pick<TaskAction, "project" | "origin"> {
  const common = repositoryHolding(folder)?.common;
  const ofUser = userSettings();
  const name = common === undefined ? { folder: basename(folder) } : nameOf(common, ofUser, 0);
  const repository = "repository" in name ? fitted(name.repository) : undefined;
  const settings = [...ofUser, ...(common === undefined ? [] : settingsIn(join(common, "config")))];
  const user = fitted(settings.findLast(([key]) => key === "user.name")?.[1] || loginName());
  return defined({
    project: fitted("folder" in name ? name.folder : name.repository.toLowerCase()),
    origin: defined({ user, repository, branch: branchAt(folder), client }),
  });
}
