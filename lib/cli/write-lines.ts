import { spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, openSync, rmSync } from "node:fs";
import { type FileHandle, open, readdir, realpath, rename, rm, stat } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { randomHex } from "../core/crypto/hash.ts";
import { causeOf } from "../importers/text.ts";
import { syncFolder } from "../ledger/keys/durable-files.ts";
import { HoldfastError } from "../core/records/errors.ts";

const CHUNK_LENGTH = 256 * 1024;
const MOVE_BYTES = 8 * 1024 * 1024;
const DRAFT_ENDING = /\.[0-9a-f]{8}\.tmp$/;
const CLEANER = `process.stdin.on("close", () => fs.rmSync(process.argv[1], { force: true })).resume()`;

type Lines = AsyncIterable<string> | Iterable<string>;

async function* chunksOf(lines: Lines): AsyncGenerator<string> {
  let chunk = "";
  for await (const line of lines) {
    chunk += `${line}\n`;
    if (chunk.length < CHUNK_LENGTH) continue;
    yield chunk;
    chunk = "";
  }
  yield chunk;
}

/**
 * Writes a file that appears whole or not at all; `-` is standard output. `make` is called only once the file is known
 * to be writable, so that a mistyped path does not put an export on the ledger.
 *
 * The lines gather in a file with no name, which the system frees however this process ends. Node cannot give such a
 * file a name, so they then move to a draft that is renamed. If the process is killed during that move, a second one
 * removes the draft. If both end at once, as in a power cut, the next write to the same path removes it.
 */
export async function writeLines<Made extends { lines: Lines }>(
  path: string,
  make: () => Promise<Made>,
): Promise<Made> {
  if (path === "-") {
    const made = await make();
    for await (const chunk of chunksOf(made.lines))
      if (!process.stdout.write(chunk)) await once(process.stdout, "drain");
    return made;
  }
  const existing = await stat(path).catch(() => undefined);
  if (path === "" || (existing && !existing.isFile())) {
    throw new HoldfastError("invalid", `Cannot write "${path}": name a file, or - for standard output.`);
  }
  const target = existing ? await realpath(path) : path;
  const draft = `${target}.${randomHex(4)}.tmp`;
  const unnamed = await open(draft, "wx+", 0o600).catch((error: unknown) => {
    throw new HoldfastError(
      "invalid",
      `Cannot write in ${dirname(target)}: ${causeOf(error).replace("read", "write")}.`,
    );
  });
  try {
    rmSync(draft);
    return await withCleanup(draft, async () => {
      await removeDrafts(target);
      const made = await make();
      for await (const chunk of chunksOf(made.lines)) await unnamed.appendFile(chunk);
      await move(unnamed, draft);
      await rename(draft, target);
      syncFolder(dirname(target));
      return made;
    });
  } finally {
    await unnamed.close();
  }
}

async function removeDrafts(target: string): Promise<void> {
  const folder = dirname(target);
  for (const name of await readdir(folder)) {
    const isDraft = DRAFT_ENDING.test(name) && name.replace(DRAFT_ENDING, "") === basename(target);
    if (isDraft) await rm(join(folder, name), { force: true });
  }
}

/** Removes the draft when the work ends, or when this process does. */
async function withCleanup<Result>(draft: string, work: () => Promise<Result>): Promise<Result> {
  // Its input closes when this process ends. In a group of its own, it outlives a signal to this one's.
  const cleaner = spawn(process.execPath, ["-e", CLEANER, resolve(draft)], {
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
    env: { ...process.env, NODE_OPTIONS: "" },
  });
  await once(cleaner, "spawn");
  const abandon = (signal: NodeJS.Signals): void => {
    rmSync(draft, { force: true });
    process.kill(process.pid, signal);
  };
  process.once("SIGINT", abandon).once("SIGTERM", abandon);
  try {
    return await work();
  } finally {
    rmSync(draft, { force: true });
    process.off("SIGINT", abandon).off("SIGTERM", abandon);
    cleaner.kill();
  }
}

/** From the end backwards, shortening the source, so that the disk never holds the content twice. */
async function move(source: FileHandle, path: string): Promise<void> {
  // Made on this thread, so that it cannot appear just after a signal's handler has removed it.
  closeSync(openSync(path, "wx", 0o600));
  const file = await open(path, "r+");
  try {
    const buffer = Buffer.allocUnsafe(MOVE_BYTES);
    for (let end = (await source.stat()).size; end > 0;) {
      const start = Math.max(0, end - MOVE_BYTES);
      const { bytesRead } = await source.read(buffer, 0, end - start, start);
      await source.truncate(start);
      const { bytesWritten } = await file.write(buffer, 0, bytesRead, start);
      if (bytesWritten < end - start) throw new HoldfastError("unavailable", `The disk of ${dirname(path)} is full.`);
      end = start;
    }
    await file.sync();
  } finally {
    await file.close();
  }
}
