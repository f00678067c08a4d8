// Usage: node scripts/build.mjs [cli] [sdk] [verifier] [dashboard]. With no names it builds them all.
// A part whose inputs have not changed is left alone. Progress goes to standard error, which `npm pack` needs.
import { existsSync, mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { bytecodeOf } from "../bin/precompiled.js";
import { runTool } from "./run.mjs";
import { filesUnder, root, unlessFresh } from "./stamp.mjs";

const HOOK = "lib/sdk/hooks/main.ts";
const EXEC = "lib/sdk/exec/exec-main.ts";
const CLAUDE_SHELL = "lib/sdk/claude-code/shell-main.ts";
const SDK = "lib/sdk/index.ts";
const ALWAYS = ["package.json", "package-lock.json", "scripts/build.mjs"];
const has = (path) => existsSync(join(root, path));

/** Each file appears whole or not at all, because two test files may build at once while a third runs the result. */
function writeWhole(path, contents) {
  const draft = join(root, ".holdfast-cache", `draft-${process.pid}`);
  for (const file of [draft, path]) mkdirSync(dirname(file), { recursive: true });
  writeFileSync(draft, contents);
  renameSync(draft, path);
}

async function bundle(options) {
  const esbuild = await import("esbuild");
  const common = { absWorkingDir: root, bundle: true, write: false, platform: "node", target: "node20.19" };
  // esbuild has printed the errors.
  const { outputFiles } = await esbuild.build({ ...common, ...options }).catch(() => process.exit(1));
  for (const { path, contents } of outputFiles) writeWhole(path, contents);
  return outputFiles.map(({ path }) => path);
}

async function buildCli() {
  const written = await bundle({
    entryPoints: { cli: "lib/cli/main.ts", "database-worker": "lib/ledger/database/embedded/worker.ts" },
    outdir: "dist",
    chunkNames: "chunks/[name]-[hash]",
    format: "esm",
    splitting: true,
    packages: "external",
  });
  for (const file of filesUnder("dist/chunks")) {
    if (!written.includes(join(root, file))) rmSync(join(root, file), { force: true });
  }
  // One file with its packages inside, so that starting it resolves nothing. CommonJS: no top-level await.
  if (has(HOOK)) await bundle({ entryPoints: [HOOK], outfile: "dist/hook.cjs", format: "cjs" });
  // The proxy's package is loaded only when a command first opens a connection.
  await bundle({ entryPoints: [EXEC], outfile: "dist/exec.cjs", format: "cjs", external: ["proxy-chain"] });
  await bundle({
    entryPoints: [CLAUDE_SHELL],
    outfile: "dist/claude-shell.cjs",
    format: "cjs",
    external: ["proxy-chain"],
  });
  for (const file of filesUnder("dist").filter((name) => /^dist\/[\w-]+\.cjs$/.test(name))) {
    writeWhole(join(root, `${file}.bytecode`), bytecodeOf(join(root, file)));
  }
}

async function buildSdk() {
  rmSync(join(root, "dist/sdk"), { recursive: true, force: true });
  // Split, so that only a program that calls `exec` loads what needs a file system.
  await bundle({ entryPoints: [SDK], outdir: "dist/sdk", format: "esm", splitting: true, packages: "external" });
  runTool("typescript", ["-p", "scripts/tsconfig.sdk.json"], { quiet: true });
}

async function buildVerifier() {
  const { verifierPage } = await import("./build-verifier.mjs");
  writeWhole(join(root, "dist/verifier/holdfast-verifier.html"), await verifierPage());
}

const PARTS = {
  cli: { entry: "lib/cli/main.ts", stamp: "dist/.stamp", inputs: ["lib"], make: buildCli },
  sdk: {
    entry: SDK,
    stamp: "dist/sdk/.stamp",
    inputs: ["lib/core/crypto", "lib/core/records", "lib/sdk", "scripts/tsconfig.sdk.json"],
    make: buildSdk,
  },
  verifier: {
    entry: "components/verifier",
    stamp: "dist/verifier/.stamp",
    inputs: ["app", "components", "lib", "tailwind.config.ts", "scripts/build-verifier.mjs"],
    make: buildVerifier,
  },
  dashboard: {
    entry: "app",
    stamp: ".next/.stamp",
    inputs: ["app", "components", "lib", "proxy.ts", "next.config.mjs", "postcss.config.mjs", "tailwind.config.ts"],
    // A Turbopack build holds symbolic links, which npm drops when it packs.
    make: () => runTool("next", ["build", "--webpack"], { env: { NODE_ENV: "production" }, quiet: true }),
  },
};

const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PARTS);
const unknown = names.find((name) => !Object.hasOwn(PARTS, name));
if (unknown !== undefined) {
  console.error(`There is no part named ${unknown}. The parts are ${Object.keys(PARTS).join(", ")}.`);
  process.exit(2);
}

await import("./generate-client.mjs");
for (const name of names) {
  const { entry, stamp, inputs, make } = PARTS[name];
  if (!has(entry)) continue;
  await unlessFresh({ stamp, inputs: [...ALWAYS, ...inputs] }, () => {
    console.error(`Building the ${name}…`);
    return make();
  });
}
