import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const FILE = "public-url";

/** Lets `holdfast invite` print a whole link without being told the address. A read-only folder only loses that. */
export function notePublicUrl({ dataDir, publicUrl }: { dataDir: string; publicUrl: string }): void {
  try {
    writeFileSync(join(dataDir, FILE), `${publicUrl}\n`);
  } catch {
    // `invite` then says which address it assumed.
  }
}

export function lastPublicUrl(dataDir: string): string | undefined {
  try {
    return URL.parse(readFileSync(join(dataDir, FILE), "utf8").trim())?.origin;
  } catch {
    return undefined;
  }
}
