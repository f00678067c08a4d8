import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parsePolicyText } from "../../authoring/yaml/load.ts";
import type { Policy } from "../../core/records/policy.ts";
import { packageRoot } from "../../ledger/package-root.ts";

export function starterFile(): string {
  return join(packageRoot(), "examples", "starter.policy.yaml");
}

export function readStarter(): Policy {
  const file = starterFile();
  return parsePolicyText(readFileSync(file, "utf8"), { file });
}
