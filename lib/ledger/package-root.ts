import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

/**
 * The folder that holds Holdfast's package.json, prisma/ and examples/.
 * Webpack freezes `import.meta.url` to the path of the build, so Next's copy of this module cannot look for it. The
 * command line always asks first, and leaves the answer on `globalThis`.
 */
export function packageRoot(): string {
  const shared = globalThis as { holdfastPackageRoot?: string };
  return (shared.holdfastPackageRoot ??= findRoot(dirname(fileURLToPath(import.meta.url))));
}

function findRoot(start: string): string {
  for (let folder = start; folder !== dirname(folder); folder = dirname(folder)) {
    if (existsSync(join(folder, "package.json"))) return folder;
  }
  throw new Error(`No package.json above ${start}.`);
}
