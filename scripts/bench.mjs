// `npm run bench [-- NAME…] [--option=value…]`: runs bench/NAME.ts, or every one, each in a process of its own.
import "./install.mjs";
import { spawnSync } from "node:child_process";
import { run } from "./run.mjs";
import { filesUnder, root } from "./stamp.mjs";

const known = filesUnder("bench").flatMap((file) => /^bench\/([^/]+)\.ts$/.exec(file)?.[1] ?? []);
const options = process.argv.slice(2).filter((arg) => arg.startsWith("-"));
const named = process.argv.slice(2).filter((arg) => !arg.startsWith("-"));
const unknown = named.find((name) => !known.includes(name));
if (unknown !== undefined) {
  console.error(`There is no benchmark named ${unknown}. There are: ${known.join(", ")}.`);
  process.exit(2);
}

run(process.execPath, ["scripts/build.mjs", "cli"]);
const failed = (named.length > 0 ? named : known).filter((name) => {
  console.log(`\n# ${name}`);
  const args = ["--expose-gc", "--import", "tsx", `bench/${name}.ts`, ...options];
  return spawnSync(process.execPath, args, { cwd: root, stdio: "inherit" }).status !== 0;
});
if (failed.length > 0) {
  console.error(`\nFailed, or missed a target: ${failed.join(", ")}.`);
  process.exitCode = 1;
}
