// What confinement costs, through `holdfast exec` and a real gate on the starter policy.
// `--only=start` or `--only=lint` measures one of the two targets.
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { confinementProblem } from "../lib/sdk/confine/availability.ts";
import { removeTree } from "../lib/sdk/confine/folders.ts";
import { milliseconds, reportRatio, sideBySide } from "./support/ratio.ts";
import { BIN, withStarterGate } from "./support/starter-gate.ts";

const ROUNDS = { start: 31, lint: 3 };
const LARGE = { folders: 2000, filesInEach: 10 };
const HERE = join(import.meta.dirname, "..");
const only = process.argv.find((argument) => argument.startsWith("--only="))?.split("=")[1];
const home = mkdtempSync(join(tmpdir(), "holdfast-bench-"));
// Nothing is inherited: a setting such as NODE_EXTRA_CA_CERTS slows every start of Node, and would flatter the ratio.
const env = { HOME: home, PATH: `${dirname(process.execPath)}:/usr/bin:/bin` } as unknown as NodeJS.ProcessEnv;
env.npm_config_update_notifier = "false";

function run(cwd: string, [program, ...args]: string[]): void {
  const { status, stdout, stderr } = spawnSync(program!, args, { cwd, env, encoding: "utf8" });
  if (status !== 0) throw new Error(`${program} ${args.join(" ")} failed: ${stdout}${stderr}`);
}

function confined(argv: string[]): string[] {
  return [process.execPath, BIN, "exec", "--confine", "--", ...argv];
}

/** A repository with a secret to hide, and as many files again in node_modules as it has of its own. */
function makeProject(name: string, { folders, filesInEach }: typeof LARGE): string {
  const root = join(home, "projects", name, "app");
  for (const top of ["src", "node_modules"]) {
    for (let number = 0; number < folders; number++) {
      const folder = join(root, top, `area-${number % 40}`, `part-${number}`);
      mkdirSync(folder, { recursive: true });
      for (let file = 0; file < filesInEach; file++) writeFileSync(join(folder, `file-${file}.js`), "");
    }
  }
  writeFileSync(join(root, ".env"), "PASSWORD=none\n");
  writeFileSync(join(root, ".gitignore"), ".env\nnode_modules\n");
  run(root, ["git", "init"]);
  run(root, ["git", "add", "-A"]);
  return root;
}

async function measureStart(): Promise<void> {
  const projects = {
    "a small project": makeProject("small", { folders: 3, filesInEach: 3 }),
    "this project": HERE,
    [`${LARGE.folders * LARGE.filesInEach} files and node_modules`]: makeProject("large", LARGE),
  };
  // A folder that has only just changed is judged again by each command.
  await sleep(2500);
  for (const [name, cwd] of Object.entries(projects)) {
    const ours = (): void => run(cwd, confined(["true"]));
    const first = await milliseconds(ours);
    const times = await sideBySide({ baseline: () => run(cwd, [process.execPath, "-e", "0"]), ours }, ROUNDS.start);
    reportRatio(`A confined true in ${name}, against node -e 0`, { ...times, unit: "ms", atMost: 4 });
    reportRatio("  The first, which puts every file to the gate", { ...times, ours: first, unit: "ms" });
  }
}

async function measureLint(): Promise<void> {
  const lint = ["npm", "run", "lint"];
  const times = await sideBySide(
    { baseline: () => run(HERE, lint), ours: () => run(HERE, confined(lint)) },
    ROUNDS.lint,
  );
  reportRatio("This project's lint, confined against outside", { ...times, unit: "ms", atMost: 1.2 });
}

async function measure(): Promise<void> {
  if (only !== "lint") await measureStart();
  if (only !== "start") await measureLint();
}

try {
  const problem = confinementProblem();
  if (problem === undefined) await withStarterGate(join(home, "gate"), env, measure);
  else console.log(`Confinement was not measured. ${problem}`);
} finally {
  removeTree(home);
}
