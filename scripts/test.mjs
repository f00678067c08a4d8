// `npm test`: installs, builds, and runs vitest and then Playwright. With arguments, it runs only vitest, on those.
import "./install.mjs";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { run, runTool } from "./run.mjs";
import { root } from "./stamp.mjs";
import { provide } from "./system-packages.mjs";

const args = process.argv.slice(2);
run(process.execPath, ["scripts/build.mjs"]);
// Without it the tests of confinement skip, and say why.
if (process.platform === "linux") provide("bubblewrap");
runTool("vitest", ["run", ...args]);

if (args.length === 0 && existsSync(join(root, "e2e"))) {
  if (!provide("chromium")) {
    console.error("The browser tests need Chromium. Install it (on Debian: sudo apt-get install chromium),");
    console.error("or set CHROMIUM to its path. The other tests have passed.");
    process.exit(1);
  }
  // The layout checks depend on the width of text, so they use the same fonts wherever those can be installed.
  for (const fonts of ["fonts-inter", "fonts-liberation"]) provide(fonts);
  runTool("@playwright/test", ["test"]);
}
