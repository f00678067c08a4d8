// The lock is the holder's listening socket. The kernel closes it however the process ends, and no pid is involved.
// Sockets are numbered, and only the highest counts. Whoever finds it dead links their own, already listening, under
// the next number, which only one process can do. Nobody ever removes the highest, so there is no race to clean up.
// This holds on one machine, containers included. It does not hold across machines that share a network folder.
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { linkSync, mkdtempSync, readdirSync, renameSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { type Server, Socket } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { HoldfastError } from "../../../core/records/errors.ts";

/** The shortest limit on a socket's path among Unix systems. Node cuts a longer one short without a word. */
const LONGEST_PATH = 103;
const DEAD = new Set(["ECONNREFUSED", "ECONNRESET", "ENOENT", "ENOTSOCK"]);

/** A holder clears the folder, so one of that name with a person's own files in it is refused. */
export function assertIsLockFolder(folder: string): void {
  const foreign = readdirSync(folder).find((name) => !/^(?:\d+|new-[0-9a-f]{12}|\..*)$/.test(name));
  if (foreign === undefined) return;
  throw new HoldfastError("conflict", `${folder} holds ${foreign}, which is not Holdfast's. Use another data folder.`);
}

/** The number of the socket that counts, or 0 in a folder that nobody has held. */
export function latestHolder(folder: string): number {
  return Math.max(0, ...readdirSync(folder).map((name) => (/^\d+$/.test(name) ? Number(name) : 0)));
}

export function connectToHolder(folder: string, holder: number, socket: Socket): Promise<unknown> {
  return withShortPath(folder, String(holder), (path) =>
    once(Socket.prototype.connect.call(socket, path as never), "connect"),
  );
}

export async function isAlive(folder: string, holder: number): Promise<boolean> {
  const probe = new Socket();
  try {
    await connectToHolder(folder, holder, probe);
    return true;
  } catch (error) {
    if (isDeadSocket(error)) return false;
    throw error;
  } finally {
    probe.destroy();
  }
}

export function isDeadSocket(error: unknown): boolean {
  return DEAD.has((error as NodeJS.ErrnoException).code ?? "");
}

/** Makes `server` the holder and gives the function that lets go, or gives undefined if another process holds. */
export async function takeLock(folder: string, server: Server): Promise<(() => void) | undefined> {
  const previous = latestHolder(folder);
  if (await isAlive(folder, previous)) return undefined;
  const draft = `new-${randomBytes(6).toString("hex")}`;
  const mine = String(previous + 1);
  await withShortPath(folder, draft, (path) => once(server.listen(path), "listening"));
  try {
    linkSync(join(folder, draft), join(folder, mine));
  } catch (error) {
    // Another process took the number, and may have swept our draft away too.
    if (["EEXIST", "ENOENT"].includes((error as NodeJS.ErrnoException).code ?? "")) return undefined;
    throw error;
  } finally {
    rmSync(join(folder, draft), { force: true });
  }
  // After a long pause, the number may have been free only because a later holder removed it.
  if (latestHolder(folder) !== previous + 1) return undefined;
  for (const name of readdirSync(folder))
    if (name !== mine && !name.startsWith(".")) rmSync(join(folder, name), { force: true });
  return () => {
    // A plain file keeps the number, and unlike a socket it does not trouble tools that copy the folder.
    writeFileSync(join(folder, draft), "");
    renameSync(join(folder, draft), join(folder, mine));
  };
}

async function withShortPath<Result>(
  folder: string,
  name: string,
  use: (path: string) => Promise<Result>,
): Promise<Result> {
  if (Buffer.byteLength(join(folder, name)) <= LONGEST_PATH) return use(join(folder, name));
  const detour = mkdtempSync(join(Buffer.byteLength(tmpdir()) <= 60 ? tmpdir() : "/tmp", "holdfast-"));
  try {
    symlinkSync(folder, join(detour, "lock"));
    return await use(join(detour, "lock", name));
  } finally {
    rmSync(detour, { recursive: true, force: true });
  }
}
