import { readlinkSync } from "node:fs";
import { entriesOf, isWithin } from "../folders.ts";
import type { Layer } from "../sandbox.ts";
import { type BytePath, type Change, type Entry, entryOf, parentOf, statOf, toBytePath, toText } from "./disk.ts";

const MOST_LINKS = 40;

export interface Destination {
  /** Absolute. */
  path: BytePath;
  entry?: Entry;
}

export function absolutePath({ layer, path }: Change, layers: Layer[]): BytePath {
  return `${toBytePath(layers[layer]!.folder)}/${path}`;
}

function onDisk(path: BytePath): Entry | undefined {
  try {
    const file = Buffer.from(path, "latin1");
    const stat = statOf(file);
    return stat && { ...entryOf(stat), content: stat.isSymbolicLink() ? readlinkSync(file, "latin1") : undefined };
  } catch {
    return undefined;
  }
}

/** Gives the function that says where a path will lead once the changes are applied, through old links and new. */
export function linkFollower(changes: Change[], layers: Layer[]): (path: BytePath) => Destination {
  const changed = new Map(changes.map((change) => [absolutePath(change, layers), change.after]));
  const entryAt = (path: BytePath): Entry | undefined => (changed.has(path) ? changed.get(path) : onDisk(path));
  return (start) => {
    const names = start.split("/");
    let path = "";
    for (let links = 0, name; (name = names.shift()) !== undefined;) {
      if (name === "..") path = parentOf(path);
      if (name === "" || name === "." || name === "..") continue;
      const entry = entryAt(`${path}/${name}`);
      if (entry?.kind !== "link" || ++links > MOST_LINKS) path = `${path}/${name}`;
      else {
        names.unshift(...entry.content!.split("/"));
        if (entry.content!.startsWith("/")) path = "";
      }
    }
    return { path: path || "/", entry: entryAt(path || "/") };
  };
}

/** Where git's hooks are links into the project, gives the function that says which hook a path is. */
export function hookNamer(gitFolder: string, layers: Layer[]): (path: BytePath) => string | undefined {
  const follow = linkFollower([], layers);
  const links = ["hooks", ...entriesOf(`${gitFolder}/hooks`).map(({ name }) => `hooks/${name}`)].flatMap((name) => {
    const place = toBytePath(`${gitFolder}/${name}`);
    return onDisk(place)?.kind === "link" ? [{ name, target: follow(place).path }] : [];
  });
  return (path) => {
    const link = links.find(({ target }) => isWithin(target, path));
    return link && `.git/${link.name}${toText(path.slice(link.target.length))}`;
  };
}
