// Runs one command in the sandbox, in a process that a test can start as another user. It writes what happened to a file.
import { mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { confinementProblem } from "../../lib/sdk/confine/availability.ts";
import { stateFolder } from "../../lib/sdk/confine/folders.ts";
import { runSandboxed } from "../../lib/sdk/confine/sandbox.ts";

const { argv, root, report, hidden = [], refused = [], gateUrl, captures, stdin } = JSON.parse(process.argv[2]);
const asked = [];
const output = { stdout: "", stderr: "" };

async function main() {
  if (!argv) return { problem: confinementProblem() };
  mkdirSync(stateFolder(), { recursive: true });
  const runFolder = mkdtempSync(join(stateFolder(), "run-"));
  const upper = join(runFolder, "upper");
  const result = await runSandboxed({
    ...{ argv, cwd: root, env: process.env, runFolder, gateUrl, stdin },
    findHidden: async () => hidden,
    layers: [{ folder: root, upper, work: join(runFolder, "work") }],
    onOutput: captures ? (chunk, stream) => (output[stream] += chunk) : undefined,
    async mayReach({ host, port, method }) {
      asked.push(`${method} ${host}:${port}`);
      return refused.includes(host) ? "The test refuses it." : undefined;
    },
  });
  return { ...result, upper, asked, output };
}

main()
  .catch((error) => ({ error: error.message }))
  .then((result) => writeFileSync(report, JSON.stringify(result)));
