import { mkdirSync } from "node:fs";
import { ancestorsOf, isWithin, statOf, textOf } from "./folders.ts";

/** A folder as a command sees it: its own files below, and whatever the command changes in `upper`. */
export interface Layer {
  folder: string;
  upper: string;
  work: string;
}

/** `layer` shows the host's files but none of its sockets, `host` shows both, and `blank` shows neither. */
type Shows = "layer" | "host" | "blank";

/** The file system of one sandbox. A mount covers those above it, whatever the order in which they are added. */
export class Mounts {
  readonly #mounts = new Map<string, { shows: Shows; args: string[] }>();
  /** The host's mount points. One whose `root` is not `/` is a bind, maybe of a single file. */
  readonly ofHost = textOf("/proc/self/mountinfo")
    .split("\n")
    .map((line) => line.split(" "))
    .flatMap(([, , , root, at]) => (at === undefined ? [] : [{ root, at: unescape(at) }]));

  /** The kernel makes no overlay of a folder that has another mount inside it. */
  mountInside(folder: string): string | undefined {
    return this.ofHost.find(({ at }) => at !== folder && isWithin(folder, at))?.at;
  }

  has(path: string): boolean {
    return this.#mounts.has(path);
  }

  shows(path: string): Shows {
    for (let end = path.length; end > 0; end = path.lastIndexOf("/", end - 1)) {
      const mount = this.#mounts.get(path.slice(0, end));
      if (mount) return mount.shows;
    }
    return "host";
  }

  overlay({ folder, upper, work }: Layer): void {
    for (const one of [upper, work]) mkdirSync(one, { recursive: true });
    this.#mounts.set(folder, { shows: "layer", args: ["--overlay-src", folder, "--overlay", upper, work, folder] });
  }

  readOnly(path: string): void {
    this.#mounts.set(path, { shows: "host", args: ["--ro-bind-try", path, path] });
  }

  /** Puts something of the sandbox's own in the place of `path`. */
  replace(path: string, source: string, access: "read" | "write"): void {
    this.#mounts.set(path, { shows: "blank", args: [access === "read" ? "--ro-bind" : "--bind", source, path] });
  }

  empty(folder: string, mode: "0555" | "0755" = "0555"): void {
    this.#mounts.set(folder, { shows: "blank", args: ["--perms", mode, "--tmpfs", folder] });
  }

  link(path: string, target: string): void {
    this.#mounts.set(path, { shows: "blank", args: ["--symlink", target, path] });
  }

  /** Inside, root has no right to another user's private folder, and bubblewrap can mount nothing there. It is emptied. */
  #closeOthersFolders(): void {
    if (process.getuid?.() !== 0) return;
    const layers = [...this.#mounts].flatMap(([path, { shows }]) => (shows === "layer" ? [path] : []));
    const above = [...new Set([...this.#mounts.keys()].flatMap(ancestorsOf))];
    for (const folder of above.sort()) {
      const stats = this.shows(folder) === "blank" ? undefined : statOf(folder);
      if (!stats || stats.uid === 0 || stats.mode & (stats.gid === process.getgid?.() ? 0o010 : 0o001)) continue;
      if (layers.some((layer) => isWithin(folder, layer))) continue;
      for (const path of this.#mounts.keys()) if (isWithin(folder, path)) this.#mounts.delete(path);
      this.empty(folder);
    }
  }

  toArguments(): string[] {
    this.#closeOthersFolders();
    return [...this.#mounts].sort(([one], [other]) => one.length - other.length).flatMap(([, { args }]) => args);
  }
}

function unescape(field: string): string {
  return field.replace(/\\([0-7]{3})/g, (_, octal: string) => String.fromCharCode(parseInt(octal, 8)));
}
