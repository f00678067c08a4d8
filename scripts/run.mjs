import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { root } from "./stamp.mjs";

const NO_TELEMETRY = { NEXT_TELEMETRY_DISABLED: "1", CHECKPOINT_DISABLE: "1", PRISMA_HIDE_UPDATE_MESSAGE: "1" };

/** Runs a program in the checkout, and ends this process if it fails. `quiet` shows its output only then. */
export function run(program, args, { env = {}, quiet = false } = {}) {
  const { status, error, stdout, stderr } = spawnSync(program, args, {
    cwd: root,
    env: { ...process.env, ...NO_TELEMETRY, ...env },
    stdio: quiet ? "pipe" : "inherit",
    encoding: "utf8",
    maxBuffer: 2 ** 28,
  });
  if (status === 0) return;
  if (error) console.error(`Cannot run ${program}: ${error.message}`);
  else if (quiet) console.error(stdout + stderr);
  process.exit(status ?? 1);
}

/** Runs an installed package's command. Unlike `npx`, it can never fetch one. */
export function runTool(packageName, args, options) {
  const manifest = createRequire(import.meta.url).resolve(`${packageName}/package.json`);
  const { bin } = JSON.parse(readFileSync(manifest, "utf8"));
  const script = typeof bin === "string" ? bin : Object.values(bin)[0];
  run(process.execPath, [join(dirname(manifest), script), ...args], options);
}
