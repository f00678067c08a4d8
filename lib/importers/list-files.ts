import { readdir, realpath, stat } from "node:fs/promises";
import { join } from "node:path";
import { causeOf } from "./text.ts";

export type Listed = { name: string; size: number } | { name: string; problem: string };

const LITTER_ANYWHERE = /(^|\/)(\._[^/]*|~\$[^/]*|__MACOSX|\.git|\.Trashes|\.ipynb_checkpoints)(\/|$)/i;
const LITTER_NAME = /^(\.|readme|licen[cs]e|notice|copying|changelog|thumbs\.db$|desktop\.ini$)|(\.md|~)$/i;
const DATA_NAME = /\.(json|jsonl|ndjson|gz|tgz|tar)$/i;

/** What operating systems, editors and publishers leave beside the data. `path` is relative, with `/`. */
export function isLitter(path: string): boolean {
  const name = path.slice(path.lastIndexOf("/") + 1);
  return LITTER_ANYWHERE.test(path) || (LITTER_NAME.test(name) && !DATA_NAME.test(name));
}

/** The files under `paths`, each folder sorted by name. A path that the user named is never litter. */
export async function listFiles(paths: string[]): Promise<Listed[]> {
  const listed: Listed[] = [];
  const folders = new Set<string>();

  async function visit(name: string, inFolder?: string): Promise<void> {
    try {
      const status = await stat(name);
      if (status.isDirectory()) await visitFolder(name);
      else if (inFolder === undefined || (status.isFile() && !isLitter(inFolder))) {
        listed.push({ name, size: status.size });
      }
    } catch (error) {
      if (inFolder === undefined || !isLitter(inFolder)) listed.push({ name, problem: causeOf(error) });
    }
  }

  async function visitFolder(folder: string): Promise<void> {
    const real = await realpath(folder);
    if (folders.has(real)) return;
    folders.add(real);
    for (const child of (await readdir(folder)).sort()) {
      if (!LITTER_ANYWHERE.test(child)) await visit(join(folder, child), child);
    }
  }

  for (const path of paths) await visit(path);
  return listed;
}
