import { randomUUID } from "node:crypto";
import { link, lstat, mkdir, rename, rm, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { HoldfastError } from "../../core/records/errors.ts";

/** Writes files by path. None is touched if one is in the way, and none is ever left half written. */
export async function writeTogether(files: ReadonlyMap<string, string>, replace: boolean): Promise<void> {
  for (const path of files.keys()) {
    const existing = await lstat(path).catch((): undefined => undefined);
    if (existing?.isDirectory()) throw new HoldfastError("invalid", `${path} is a folder. Name a file.`);
    if (existing && !existing.isFile())
      throw new HoldfastError("invalid", `${path} is not an ordinary file. Name another.`);
    if (existing && !replace)
      throw new HoldfastError("conflict", `${path} exists. Name another file, or pass --force to replace it.`);
  }
  const drafts = [...files].map(([path, text]) => ({ path, text, temporary: `${path}.${randomUUID()}.tmp` }));
  try {
    for (const { path, text, temporary } of drafts) {
      await mkdir(dirname(path), { recursive: true });
      await writeFile(temporary, text, { flag: "wx", flush: true });
    }
    // A link fails if the name was taken meanwhile, where a rename would replace it.
    for (const { path, temporary } of drafts) await (replace ? rename : link)(temporary, path);
  } finally {
    await Promise.allSettled(drafts.map(({ temporary }) => rm(temporary, { force: true })));
  }
}
