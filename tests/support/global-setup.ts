import { execFileSync } from "node:child_process";
import { resolve } from "node:path";

/** The Prisma client is not committed, and a pull may have changed its schema. */
export function setup() {
  execFileSync(process.execPath, [resolve(import.meta.dirname, "../../scripts/generate-client.mjs")], {
    stdio: "inherit",
  });
}
