#!/usr/bin/env node
// CommonJS, because it starts sooner, and `holdfast hook` runs before every tool call of an agent.
"use strict";

// Status 2 also makes Claude Code deny the call, where 1 would let it through.
function cannotStart(error) {
  const isUnbuilt = /MODULE_NOT_FOUND/.test(error.code);
  const cause = isUnbuilt ? "it is not built. Run `npm install` in its checkout." : error.message;
  process.stderr.write(`holdfast: cannot start: ${cause}\n`);
  process.exit(2);
}

const args = process.argv.slice(2);
// What follows exec's first word may be the command's own `--help`.
const own = args[0] === "exec" ? args.slice(0, 2) : args;
if (
  args[0] === "claude-shell" ||
  (["hook", "exec"].includes(args[0]) && !own.includes("--help") && !own.includes("-h"))
) {
  try {
    require("./precompiled.js").start(require.resolve(`../dist/${args[0]}.cjs`));
  } catch (error) {
    cannotStart(error);
  }
} else {
  import("../dist/cli.js").catch(cannotStart);
}
