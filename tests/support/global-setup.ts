import { execFileSync } from "node:child_process";
import { resolve } from "node:path";

/** Tests run the built command and database worker. Building also makes the Prisma client, which is not committed. */
export function setup() {
  execFileSync(process.execPath, [resolve(import.meta.dirname, "../../scripts/build.mjs"), "cli"], {
    stdio: "inherit",
  });
}
