// What a signature on each step costs: at the gate, and in the hook's whole process.
import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { randomHex } from "../lib/core/crypto/hash.ts";
import { stepMessage } from "../lib/core/crypto/step-message.ts";
import type { Decision } from "../lib/core/records/decision.ts";
import type { Step } from "../lib/core/records/step.ts";
import { saltedHash } from "../lib/core/transitions/seal.ts";
import { Holdfast } from "../lib/sdk/holdfast.ts";
import { Client, founded, type Fresh, onEachDatabase, startGate } from "./support/gate-process.ts";
import { reportRatio, sideBySide } from "./support/ratio.ts";
import { BIN, withStarterGate } from "./support/starter-gate.ts";
import { actionAt, AGENT, agentSigner, TASK, TOKEN } from "./support/traffic.ts";

const ROUNDS = 7;
const HOOK_ROUNDS = 41;

function signed(step: Step, ledger: string): Step {
  const nonce = randomHex(16);
  const message = stepMessage({ ...step, ledger, type: step.action.type, action: saltedHash(nonce, step.action) });
  return { ...step, signed: { key: agentSigner.publicKey, nonce, signature: agentSigner.sign(message) } };
}

/** Gives one round's work. Every step is signed beforehand, since the agents would be on other machines. */
async function roundOf(clients: Client[], steps: number, finish: (step: Step) => Step): Promise<() => unknown> {
  const senders = await Promise.all(
    clients.map(async (client) => {
      const place = { agent: AGENT, trajectory: `t${randomHex(8)}` };
      const opened = await client.post("/api/v1/actions", JSON.stringify({ ...place, id: "task", action: TASK }));
      const { state } = JSON.parse(opened.toString()) as Decision;
      const bodies = Array.from({ length: steps * (ROUNDS + 1) }, (_, at) =>
        JSON.stringify(finish({ ...place, id: `s${at}`, state, action: actionAt(at) })),
      );
      return async (): Promise<void> => {
        for (const body of bodies.splice(0, steps)) await client.post("/api/v1/actions", body);
      };
    }),
  );
  return () => Promise.all(senders.map((send) => send()));
}

async function measureGate(name: string, fresh: Fresh): Promise<void> {
  const gate = await startGate(await founded(await fresh()));
  const { ledger } = await new Holdfast({ url: `http://127.0.0.1:${gate.port}`, token: TOKEN }).policy();
  for (const [count, steps] of [
    [64, 30],
    [1, 300],
  ] as const) {
    const clients = Array.from({ length: count }, () => new Client(gate.port));
    const ours = await roundOf(clients, steps, (step) => signed(step, ledger));
    const time = await sideBySide({ ours, baseline: await roundOf(clients, steps, (step) => step) }, ROUNDS);
    const rate = (taken: number): number => (count * steps * 1000) / taken;
    const rates = { ours: rate(time.ours), baseline: rate(time.baseline), unit: "actions/s" };
    reportRatio(`${name}, ${count} at once, signed against unsigned`, rates);
    for (const client of clients) client.close();
  }
  await gate.stop();
}

async function measureHook(home: string): Promise<void> {
  const cwd = join(home, "project");
  const env = { HOME: home } as unknown as NodeJS.ProcessEnv;
  await withStarterGate(cwd, env, async () => {
    // The same token in another home folder, where no key is found for it.
    const { token } = JSON.parse(readFileSync(join(home, ".config/holdfast/connection.json"), "utf8")) as {
      token: string;
    };
    const file = join(home, "connection.json");
    writeFileSync(file, JSON.stringify({ url: env.HOLDFAST_URL, token }));
    const hook = (session: string, HOME: string) => (): void => {
      const event = { hook_event_name: "PreToolUse", session_id: session, cwd, tool_use_id: randomHex(8) };
      const input = JSON.stringify({ ...event, tool_name: "Bash", tool_input: { command: "git status" } });
      const options = { cwd, env: { ...env, HOME }, input, encoding: "utf8" } as const;
      const { status, stdout, stderr } = spawnSync(process.execPath, [BIN, "hook", "--connection", file], options);
      if (status !== 0 || stdout !== "") throw new Error(`The call was not admitted: ${stdout}${stderr}`);
    };
    const contenders = { ours: hook("signed", home), baseline: hook("unsigned", join(home, "keyless")) };
    reportRatio("The hook, signed against unsigned", { ...(await sideBySide(contenders, HOOK_ROUNDS)), unit: "ms" });
  });
}

await onEachDatabase(measureGate);
const home = mkdtempSync(join(tmpdir(), "holdfast-bench-"));
await measureHook(home).finally(() => rmSync(home, { recursive: true, force: true }));
