import { once } from "node:events";
import { rmSync } from "node:fs";
import { open, realpath, rename, rm, stat } from "node:fs/promises";
import { dirname } from "node:path";
import { randomHex } from "../crypto/hash.ts";
import { HoldfastError } from "../records/errors.ts";
import { causeOf } from "../importers/text.ts";

const CHUNK_LENGTH = 256 * 1024;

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
  const file = await open(draft, "wx", 0o600).catch((error: unknown) => {
    throw new HoldfastError(
      "invalid",
      `Cannot write in ${dirname(target)}: ${causeOf(error).replace("read", "write")}.`,
    );
  });
  const abandon = (signal: NodeJS.Signals): void => {
    rmSync(draft, { force: true });
    process.kill(process.pid, signal);
  };
  process.once("SIGINT", abandon).once("SIGTERM", abandon);
  try {
    const made = await make();
    for await (const chunk of chunksOf(made.lines)) await file.appendFile(chunk);
    await file.sync();
    await file.close();
    await rename(draft, target);
    return made;
  } finally {
    process.off("SIGINT", abandon).off("SIGTERM", abandon);
    await file.close();
    await rm(draft, { force: true });
  }
}
