import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { voteMessage } from "../../lib/core/crypto/messages.ts";
import type { Policy } from "../../lib/core/records/policy.ts";
import { createDataDir } from "../../tests/support/embedded.ts";
import { freePort } from "../../tests/support/free-port.ts";
import { SHORT_LIVED } from "../../tests/support/short-lived.ts";
import { AGENT_TOKEN, BASE_POLICY, SIGNERS } from "./policy.ts";

const BIN = resolve(import.meta.dirname, "../../bin/holdfast.js");

interface ServerOptions {
  /** Sections that replace those of BASE_POLICY. `null` leaves the ledger unfounded. */
  policy?: Policy | null;
  /** Runs `holdfast demo`, with its own policy and traffic. */
  demo?: boolean;
  port?: number;
  env?: Record<string, string>;
}

export type TestServer = Awaited<ReturnType<typeof startServer>>;

/** The built `holdfast`, on a new ledger. Start one in `beforeAll`, and stop it in `afterAll`. */
export async function startServer({ policy, demo = false, port, env: extra }: ServerOptions = {}) {
  const dataDir = await createDataDir();
  // A developer's own settings must never point a test at a real ledger.
  const inherited = Object.entries(process.env).filter(([name]) => !/^(DATABASE_URL$|HOLDFAST_(?!DEV$))/.test(name));
  const env = { ...Object.fromEntries(inherited), TZ: "UTC", ...extra } as unknown as NodeJS.ProcessEnv;

  /** Runs a command on this server's data folder, and gives its standard output. */
  async function cli(...args: string[]): Promise<string> {
    return (await promisify(execFile)(process.execPath, [SHORT_LIVED, BIN, ...args, "--data", dataDir], { env }))
      .stdout;
  }

  if (!demo && policy !== null) {
    writeFileSync(join(dataDir, "founding.json"), JSON.stringify({ ...BASE_POLICY, ...policy }));
    await cli("init", "--policy", join(dataDir, "founding.json"));
  }
  port ??= await freePort();
  const url = `http://localhost:${port}`;
  const child = spawn(
    process.execPath,
    [SHORT_LIVED, BIN, demo ? "demo" : "serve", "--data", dataDir, "--port", String(port)],
    {
      env,
    },
  );
  const closed = once(child, "close");
  const kill = () => child.kill("SIGKILL");
  process.once("exit", kill);
  let output = "";
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (text) => (output += text));
  while (!(await fetch(`${url}/healthz`).catch(() => undefined))) {
    if (child.exitCode !== null || child.signalCode !== null) throw new Error(`The server did not start:\n${output}`);
    await sleep(100);
  }

  /** Calls the agents' API, as `planner` unless another token is given. */
  async function api<Answer = Record<string, unknown>>(
    path: string,
    body?: unknown,
    token = AGENT_TOKEN,
  ): Promise<Answer> {
    const response = await fetch(url + path, {
      method: body === undefined ? "GET" : "POST",
      headers: { authorization: `Bearer ${token}`, "content-type": "application/json" },
      body: JSON.stringify(body),
    });
    if (!response.ok) throw new Error(`${path}: ${response.status} ${await response.text()}`);
    return response.json();
  }

  /** `planner` proposes a merge patch, and Ada and Ben ratify it. */
  async function amend(patch: object): Promise<void> {
    const motion = { kind: "amendment", title: "Change the policy", reason: "A test needs it.", patch };
    const { id, digest } = await api<{ id: string; digest: string }>("/api/v1/motions", motion);
    for (const authority of ["ada", "ben"] as const) {
      const signature = SIGNERS[authority].sign(voteMessage(digest, "approve"));
      await api(`/api/v1/motions/${id}/votes`, { authority, vote: "approve", signature });
    }
  }

  async function stop(): Promise<void> {
    process.off("exit", kill);
    kill();
    await closed;
    rmSync(dataDir, { recursive: true, force: true, maxRetries: 3 });
  }

  return { url, dataDir, demo, cli, api, amend, stop, output: () => output };
}
