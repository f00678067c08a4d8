import { spawn, spawnSync } from "node:child_process";
import { resolve } from "node:path";
import { SHORT_LIVED } from "./short-lived.ts";

const root = resolve(import.meta.dirname, "../..");
const BIN = resolve(root, "bin/holdfast.js");

/** The program and leading arguments that run `holdfast`, for tests that hand it to another program. */
export function cliCommand() {
  return [process.execPath, BIN];
}

/** `hook` and `exec` open no database, and V8 refuses their bytecode under any flag. */
export function nodeArguments(args) {
  return [...(["hook", "exec"].includes(args[0]) ? [] : [SHORT_LIVED]), BIN, ...args];
}

/** A developer's own settings must never point a test at a real ledger. Only a test that asks for it waits for a person. */
export function environment(extra) {
  const inherited = Object.entries(process.env).filter(([name]) => !/^(DATABASE_URL$|HOLDFAST_)/.test(name));
  return { ...Object.fromEntries(inherited), HOLDFAST_WAIT: "0s", HOLDFAST_NOTIFY: "off", ...extra };
}

/** Runs to the end and blocks meanwhile. If the command calls a server in the test's process, use `runCliAsync`. */
export function runCli(args, { cwd = root, env = {}, input = "" } = {}) {
  const options = { cwd, env: environment(env), input, encoding: "utf8", maxBuffer: 2 ** 30, timeout: 170_000 };
  const { status, stdout, stderr, error } = spawnSync(process.execPath, nodeArguments(args), options);
  if (error && error.code !== "EPIPE") throw error;
  return { status, stdout, stderr };
}

/** The child is the command's own process, so a signal sent to it reaches Holdfast. */
export function spawnCli(args, { cwd = root, env = {} } = {}) {
  const child = spawn(process.execPath, nodeArguments(args), { cwd, env: environment(env) });
  child.stdout.setEncoding("utf8");
  child.stderr.setEncoding("utf8");
  return child;
}

export function runCliAsync(args, { input = "", ...options } = {}) {
  const child = spawnCli(args, options);
  const output = { stdout: "", stderr: "" };
  child.stdout.on("data", (text) => (output.stdout += text));
  child.stderr.on("data", (text) => (output.stderr += text));
  child.stdin.on("error", () => {}).end(input);
  return new Promise((done, fail) => child.on("error", fail).on("close", (status) => done({ status, ...output })));
}
