import fs from "node:fs";
import { dirname, join } from "node:path";
import { PGlite } from "@electric-sql/pglite";
import { NodeFS } from "@electric-sql/pglite/nodefs";
import { messageOf } from "../../../core/records/errors.ts";
import { keepOutOfGit, keepOutOfGitIfWritable } from "../../keys/secret-files.ts";

/** The parts of PGlite's WebAssembly module that we reach into. The version is pinned, and tests cover each. */
interface Internals {
  NODEFS: {
    stream_ops: { fsync?: (stream: { nfd?: number; node: unknown }) => number };
    realPath(node: unknown): string;
  };
  _PostgresMainLoopOnce(): void;
}

/** How PGlite unwinds from an ordinary SQL error. */
const SQL_ERROR = 100;
const SETTINGS = ["fsync=on", "wal_sync_method=fsync", "synchronous_commit=on", "default_statistics_target=20"];
const OWN_FILES = ["/database/", "/database.unfinished", "/lock/"];
/** PGlite's file system throws plain objects that hold only an error's number, which is WASI's and not the system's. */
const FILE_FAULTS = new Map([
  [2, "permission denied"],
  [19, "disk quota exceeded"],
  [22, "file too large"],
  [29, "input/output error"],
  [33, "too many open files"],
  [44, "no such file or folder"],
  [48, "not enough memory"],
  [51, "no space left on device"],
  [63, "operation not permitted"],
  [69, "read-only file system"],
]);

/** Why the engine failed, from whatever it threw. */
export function reasonOf(error: unknown): string {
  const { name, errno = 0 } = Object(error) as { name?: string; errno?: number };
  return name === "ErrnoError" ? (FILE_FAULTS.get(errno) ?? `file error ${errno} (WASI)`) : messageOf(error);
}

/** PGlite's own file system accepts fsync and does nothing. */
class DurableFS extends NodeFS {
  override async init(...parameters: Parameters<NodeFS["init"]>): ReturnType<NodeFS["init"]> {
    const { emscriptenOpts } = await super.init(...parameters);
    const addSync = (module: unknown): void => {
      const { NODEFS } = module as Internals;
      NODEFS.stream_ops.fsync = ({ nfd, node }): number => {
        if (nfd !== undefined && fs.fstatSync(nfd).isFile()) fs.fdatasyncSync(nfd);
        else syncPath(NODEFS.realPath(node));
        return 0;
      };
    };
    return { emscriptenOpts: { ...emscriptenOpts, preRun: [...(emscriptenOpts.preRun ?? []), addSync] } };
  }
}

/**
 * Starts PostgreSQL on `folder`, which the caller has locked, and creates it if need be.
 * `crash` must not return. It is called on a failure after which PostgreSQL would restart, such as a failed write to
 * its log. PGlite would swallow that and carry on.
 */
export async function startEngine(folder: string, crash: () => never): Promise<PGlite> {
  // While the marker exists nothing was ever acknowledged, so whatever a crash left behind can go.
  const marker = `${folder}.unfinished`;
  const isNew = fs.existsSync(marker) || !fs.existsSync(folder) || fs.readdirSync(folder).length === 0;
  if (isNew) {
    keepOutOfGit(dirname(folder), OWN_FILES);
    fs.writeFileSync(marker, "");
    syncPath(dirname(folder));
    fs.mkdirSync(folder, { recursive: true });
    for (const name of fs.readdirSync(folder)) fs.rmSync(join(folder, name), { recursive: true });
  } else if (!fs.existsSync(join(folder, "PG_VERSION"))) {
    // PGlite would write a new database over what is left.
    throw new Error("it has no PG_VERSION file, so it is damaged or is not a database");
  } else keepOutOfGitIfWritable(dirname(folder), OWN_FILES);
  fs.chmodSync(folder, 0o700);

  let complaint: string | undefined;
  const engine = await PGlite.create({
    fs: new DurableFS(folder),
    startParams: [...PGlite.defaultStartParams.filter((flag) => flag !== "-F"), ...SETTINGS.flatMap((s) => ["-c", s])],
    onStderr: (line) => {
      complaint ??= /(?:FATAL|PANIC):\s+(.*)/.exec(line)?.[1];
      return false;
    },
  }).catch((error: unknown) => {
    throw complaint === undefined ? error : new Error(complaint);
  });

  if (isNew) {
    for (const name of fs.readdirSync(folder, { recursive: true, encoding: "utf8" })) syncPath(join(folder, name));
    syncPath(folder);
    fs.rmSync(marker);
    syncPath(dirname(folder));
  }
  stopOnFatalErrors(engine.Module as unknown as Internals, crash);
  return engine;
}

function stopOnFatalErrors(module: Internals, crash: () => never): void {
  const step = module._PostgresMainLoopOnce;
  module._PostgresMainLoopOnce = (): void => {
    try {
      step();
    } catch (error) {
      if ((error as { status?: number } | undefined)?.status !== SQL_ERROR) crash();
      throw error;
    }
  };
}

function syncPath(path: string): void {
  const descriptor = fs.openSync(path, "r");
  try {
    fs.fsyncSync(descriptor);
  } finally {
    fs.closeSync(descriptor);
  }
}
