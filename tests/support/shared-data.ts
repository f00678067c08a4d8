import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { describe } from "vitest";

/** Outside data sets live beside the checkout, never in it. */
export const sharedPath = (...parts) => resolve(import.meta.dirname, "../../../shared", ...parts);

/** A suite that needs `../shared/<path>`, and skips with a message where it is absent. */
export function describeWithShared(path, name, suite) {
  if (existsSync(sharedPath(path))) return describe(name, suite);
  console.warn(`Skipping "${name}": ../shared/${path} is absent.`);
  return describe(name, (test) => test.skip(`needs ../shared/${path}`));
}
