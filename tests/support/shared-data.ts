import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { describe, expect } from "vitest";

/** Outside data sets live beside the checkout, never in it. */
export const sharedPath = (...parts) => resolve(import.meta.dirname, "../../../shared", ...parts);

/** A suite that needs `../shared/<path>`. Where that is absent it skips with a message, and under CI it fails. */
export function describeWithShared(path, name, suite) {
  if (existsSync(sharedPath(path))) return describe(name, suite);
  if (process.env.CI) {
    return describe(name, (test) => test("has its data", () => expect.fail(`../shared/${path} is absent.`)));
  }
  console.warn(`Skipping "${name}": ../shared/${path} is absent.`);
  return describe(name, (test) => test.skip(`needs ../shared/${path}`));
}
