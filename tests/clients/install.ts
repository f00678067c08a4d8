import { describe, expect } from "vitest";
import { hasNamespaces, install } from "./programs.ts";

/** A suite that runs a real client. Where it cannot be cut off from the network it skips, and under CI it fails. */
export function describeWithClients(name, suite) {
  if (hasNamespaces()) {
    install();
    return describe(name, suite);
  }
  const problem = "The real clients run only in a network namespace, which needs Linux and bubblewrap.";
  if (process.env.CI) return describe(name, (test) => test("can run", () => expect.fail(problem)));
  console.warn(`Skipping "${name}". ${problem}`);
  return describe(name, (test) => test.skip(problem));
}
