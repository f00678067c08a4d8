// Installs the locked packages unless they are there. It uses only what Node brings.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { run } from "./run.mjs";
import { root } from "./stamp.mjs";

const packagesIn = (lock) => JSON.parse(readFileSync(join(root, lock), "utf8")).packages;

function isInstalled() {
  // npm writes this last, so an install that was interrupted has none.
  if (!existsSync(join(root, "node_modules/.package-lock.json"))) return false;
  const installed = packagesIn("node_modules/.package-lock.json");
  return Object.entries(packagesIn("package-lock.json")).every(
    ([path, { version, optional }]) => path === "" || optional || installed[path]?.version === version,
  );
}

const [major, minor] = process.versions.node.split(".").map(Number);
if (major < 20 || (major === 20 && minor < 19)) {
  console.error(`Holdfast needs Node.js 20.19 or later. This is ${process.versions.node}.`);
  process.exit(2);
}

if (!isInstalled()) {
  console.error("Installing packages…");
  // No package needs its install script, and Prisma's would download an engine that we do not use.
  const args = ["ci", "--include=dev", "--ignore-scripts", "--no-update-notifier", "--loglevel=error"];
  if (process.env.npm_execpath?.endsWith("npm-cli.js")) run(process.execPath, [process.env.npm_execpath, ...args]);
  else run("npm", args);
}
