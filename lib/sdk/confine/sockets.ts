import { basename, dirname, join } from "node:path";
import { ledgerFiles } from "./credentials.ts";
import { entriesOf, existing, isWithin, statOf, textOf } from "./folders.ts";
import type { Mounts } from "./mounts.ts";

/** Some systems keep their programs and drivers in /run. */
const KEPT_IN_RUN = ["/run/current-system", "/run/opengl-driver"];

/** Empties /run, where most services listen. Of what is there, only the links to programs stay. */
export function emptyRun(mounts: Mounts, searchPath: string[]): void {
  for (const folder of existing(["/run", "/var/run"])) mounts.empty(folder, "0755");
  const onPath = searchPath.filter((one) => isWithin("/run", one) && !KEPT_IN_RUN.some((kept) => isWithin(kept, one)));
  for (const path of [...KEPT_IN_RUN, ...onPath]) {
    const [target] = existing([path]);
    if (target !== undefined && !isWithin("/run", target)) mounts.link(path, target);
  }
}

/** The paths that the kernel has sockets bound to. It does not follow one that is renamed. */
export function boundPaths(): string[] {
  return [...new Set(textOf("/proc/net/unix").match(/(?<=^(?:\S+ +){7})\/.*/gm))];
}

/** The data folders of the gates that run on this machine, known by their locks. */
export function runningLedgers(bound: string[], needed: string[]): string[] {
  const folders = bound.map((path) => dirname(path)).filter((folder) => basename(folder) === "lock");
  return existing(folders.map((folder) => dirname(folder)))
    .filter((folder) => statOf(join(folder, "verifier.key")))
    .flatMap((folder) => ledgerFiles(folder, needed));
}

function socketsIn(folder: string): string[] {
  return entriesOf(folder).flatMap((entry) => (entry.isSocket() ? [join(folder, entry.name)] : []));
}

/** A read-only mount does not keep a command from a socket. An overlay does, so only those outside one are covered. */
export function coverSockets(mounts: Mounts, bound: string[]): void {
  const renamedIn = new Set(bound.filter((path) => !statOf(path)).map((path) => dirname(path)));
  const renamed = [...renamedIn].filter((folder) => mounts.shows(folder) === "host").flatMap(socketsIn);
  // A container is handed its host's sockets as mounts.
  const handedIn = mounts.ofHost.flatMap(({ root, at }) => (root === "/" ? [] : [at]));
  for (const path of existing([...bound, ...renamed, ...handedIn, ...handedIn.flatMap(socketsIn)])) {
    const isShown = mounts.shows(path) === "host" && !isWithin("/dev", path);
    if (isShown && statOf(path)?.isSocket()) mounts.replace(path, "/dev/null", "read");
  }
}
