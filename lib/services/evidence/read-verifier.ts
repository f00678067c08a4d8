import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { packageRoot } from "../../ledger/package-root.ts";
import { HoldfastError } from "../../core/records/errors.ts";

/** The one-file verifier that scripts/build.mjs makes. It is the same for every ledger, and holds no key. */
export async function offlineVerifier(): Promise<string> {
  try {
    return await readFile(join(packageRoot(), "dist/verifier/holdfast-verifier.html"), "utf8");
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "ENOENT") throw error;
    throw new HoldfastError("unavailable", "The offline verifier has not been built. Run npm run build.");
  }
}
