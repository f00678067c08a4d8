import { existsSync, mkdirSync } from "node:fs";
import { createServer, type Server } from "node:net";
import { join } from "node:path";
import { shortHash } from "../local/evidence.ts";
import { addOptions, type Environment } from "./environment.ts";
import { existing, isWithin, projectState, statOf } from "./folders.ts";
import type { Mounts } from "./mounts.ts";

/** By the variable that moves it, where each tool keeps its cache in HOME. */
const MOVABLE: Record<string, string> = {
  XDG_CACHE_HOME: ".cache",
  npm_config_cache: ".npm",
  GOPATH: "go",
  CARGO_HOME: ".cargo",
  GRADLE_USER_HOME: ".gradle",
  NUGET_PACKAGES: ".nuget/packages",
  YARN_GLOBAL_FOLDER: ".yarn/berry",
  BUN_INSTALL_CACHE_DIR: ".bun/install/cache",
  PUB_CACHE: ".pub-cache",
  HEX_HOME: ".hex",
};
/** These lie in one of the above unless they are set. */
const IF_SET = [
  "PIP_CACHE_DIR",
  "UV_CACHE_DIR",
  "GOCACHE",
  "GOMODCACHE",
  "YARN_CACHE_FOLDER",
  "CARGO_TARGET_DIR",
  "CCACHE_DIR",
  "HF_HOME",
];
const IF_PRESENT = [
  ...[".m2", ".ivy2", ".sbt", ".dotnet", ".gem", ".bundle", ".composer", ".stack", ".cabal", ".ccache"],
  ...["pnpm", "uv", "NuGet", "virtualenvs", "virtualenv"].map((name) => `.local/share/${name}`),
];

/** Two overlays must not share an upper folder, so commands that run at once each take a set of caches. */
async function takeSet(state: string): Promise<{ folder: string; lock: Server }> {
  for (let number = 0; ; number++) {
    // The kernel frees an abstract socket however its process ends.
    const lock = createServer((socket) => socket.destroy()).unref();
    const error = await new Promise<NodeJS.ErrnoException | void>((settle) =>
      lock.once("error", settle).listen({ path: `\0holdfast-${shortHash(state)}-${number}`, exclusive: true }, settle),
    );
    if (!error) return { folder: join(state, `caches-${number}`), lock };
    if (error.code !== "EADDRINUSE") throw error;
  }
}

/**
 * Gives each cache a layer that lasts: tools find all that the user's own cache holds, and what they add is seen only
 * by this project's confined commands. Returns the function that gives the layers back.
 */
export async function mountCaches(
  mounts: Mounts,
  { root, home, env }: { root: string; home: string; env: Environment },
): Promise<() => void> {
  const { folder: set, lock } = await takeSet(projectState(root));
  const layered: string[] = [];
  const layer = (path: string): boolean => {
    // One in the project is measured like the rest of it.
    const [folder] = existing([path]);
    if (!path.startsWith("/") || (isWithin(root, folder ?? path) && !isWithin(root, home))) return true;
    if (layered.some((one) => isWithin(one, path))) return true;
    // A layer on HOME itself would make all of it seem writable.
    if (!folder || !statOf(folder)?.isDirectory() || isWithin(folder, home) || mounts.mountInside(folder)) return false;
    // Such as /tmp itself, whose own layer must stay.
    if (mounts.has(folder)) return false;
    const place = join(set, shortHash(folder));
    mounts.overlay({ folder, upper: join(place, "upper"), work: join(place, "work") });
    layered.push(folder);
    return true;
  };
  const fresh = join(set, "fresh");
  try {
    mkdirSync(fresh, { recursive: true, mode: 0o700 });
    mounts.replace(fresh, fresh, "write");
    for (const name of [...Object.keys(MOVABLE), ...IF_SET]) {
      const path =
        (env[name] || env[name.toUpperCase()])?.split(":")[0] ?? (MOVABLE[name] && join(home, MOVABLE[name]));
      if (!path || layer(path)) continue;
      delete env[name.toUpperCase()];
      env[name] = join(fresh, name.toLowerCase());
    }
    const missing = IF_PRESENT.filter((name) => !layer(join(home, name)));
    if (missing.includes(".m2")) {
      // Maven splits its options at spaces.
      const plain = /\s/.test(fresh) ? "/run/holdfast/caches" : fresh;
      mounts.replace(plain, fresh, "write");
      addOptions(env, "MAVEN_OPTS", `-Dmaven.repo.local=${join(plain, "maven")}`);
    }
    if (missing.includes(".dotnet")) env.DOTNET_CLI_HOME ??= fresh;
    // Headless Chrome does not start unless it can make a profile beside the user's own.
    env.CHROME_CONFIG_HOME = join(fresh, "chrome");
    if (existsSync(join(root, "pnpm-lock.yaml"))) {
      // Or else pnpm, which finds the project on a file system of its own, would put a store inside it.
      const store = missing.includes(".local/share/pnpm") ? join(fresh, "pnpm") : join(home, ".local/share/pnpm/store");
      env.pnpm_config_store_dir ??= env.npm_config_store_dir ??= store;
    }
  } catch (error) {
    lock.close();
    throw error;
  }
  return () => void lock.close();
}
