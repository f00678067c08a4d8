import { spawn } from "node:child_process";
import { environment, nodeArguments } from "./cli.ts";

const RELAY = "import os, pty, sys; sys.exit(os.waitstatus_to_exitcode(pty.spawn(sys.argv[1:])))";

/** Runs `holdfast` at a real pseudo-terminal, and types each `[prompt, keys]` when its prompt has appeared. */
export function runAtTerminal(args, dialogue, { cwd, env = {} } = {}) {
  const child = spawn("python3", ["-c", RELAY, process.execPath, ...nodeArguments(args)], {
    cwd,
    env: environment(env),
  });
  const unanswered = [...dialogue];
  let [screen, seen] = ["", 0];
  child.stdout.setEncoding("utf8").on("data", (text) => {
    screen += text;
    if (unanswered.length === 0 || !screen.includes(unanswered[0][0], seen)) return;
    seen = screen.length;
    child.stdin.write(unanswered.shift()[1]);
  });
  return new Promise((done, fail) =>
    child.on("error", fail).on("close", (status) => done({ status, screen, unanswered })),
  );
}
