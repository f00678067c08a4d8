import { randomHex } from "../../lib/core/crypto/hash.ts";
import { generatePrivateKeyPem, signerFromPem } from "../../lib/core/crypto/signature.ts";
import { openDatabase } from "../../lib/ledger/database/open.ts";
import { Keyring } from "../../lib/ledger/keys/keyring.ts";
import type { Ledger } from "../../lib/ledger/ledger.ts";
import { foundLedger } from "../../lib/ledger/open.ts";
import type { Policy } from "../../lib/core/records/policy.ts";
import type { Action } from "../../lib/core/records/step.ts";
import { submitObserved } from "../../lib/services/ingest/submit-observed.ts";
import { submitStep } from "../../lib/services/ingest/submit-step.ts";

export const MONTH = { start: Date.UTC(2026, 0, 1), length: 30 * 86_400_000 };

const ROUNDS = 20;
const MOST_AT_ONCE = 200;

const TOKEN = `sha256:${randomHex(32)}`;
const FILES = { read: ["**"], write: ["**"], delete: ["**"] };
const POLICY: Policy = {
  authorities: { ada: { keys: [signerFromPem(generatePrivateKeyPem()).publicKey] } },
  ratification: { quorum: 1, selfApproval: true },
  roles: { lead: { scope: { ...FILES, fetch: ["*"], tell: ["user", "agent:*", "log"] } } },
  people: {
    team: { access: "viewer", teams: ["payments"] },
    period: { access: "auditor", period: { from: "2026-01-08", to: "2026-01-22" } },
  },
  agents: {
    planner: { role: "lead", opensTasks: true, tokens: [TOKEN], team: "payments" },
    trial: { role: "lead", opensTasks: true },
  },
  labels: { "api-key": { patterns: ["sk-[A-Za-z0-9]{20,}"], allow: [] } },
  rules: {
    "keep-tests": { text: "Tests are never deleted.", forbid: 'touches(effect.delete, "tests/**")' },
    migrations: { text: "A person sees each.", kind: "escalation", forbid: 'touches(effect.write, "migrations/**")' },
  },
};

function actionsOf(run: number): Action[] {
  const paths = Array.from({ length: 10 }, (_, file) => `src/part-${run % 50}/file-${run}-${file}.ts`);
  return [
    { type: "task", goal: `Mend fault ${run}.` },
    ...paths.map((path, file): Action => ({ type: file % 2 ? "file.write" : "file.read", path })),
    { type: "file.delete", path: `tests/case-${run}.test.ts` },
    { type: "file.write", path: `${run % 10 === 1 ? "migrations" : "docs"}/${run}.txt` },
    { type: "http", method: "GET", url: `https://host-${run % 30}.example.com/` },
    { type: "message", to: run % 3 ? "agent:worker" : "user", content: "The key is sk-EXAMPLEEXAMPLEEXAMPLE00." },
    ...["one", "two", "three", "four"].map((word): Action => ({ type: "message", to: "log", content: word })),
    { type: "finish", ok: true },
  ];
}

/** One run in four goes through the gate, and the others are observed. */
async function record(ledger: Ledger, run: number): Promise<unknown> {
  const agent = run % 4 === 1 ? "planner" : "trial";
  const steps = actionsOf(run).map((action, place) => ({ id: `s${place}`, agent, trajectory: `run-${run}`, action }));
  if (agent === "trial") return submitObserved(ledger, { source: "import", steps });
  let state: string | undefined;
  for (const step of steps) ({ state } = await submitStep(ledger, { agent, token: TOKEN }, { ...step, state }));
  return state;
}

/** A new ledger of at least `size` records, judged by the real kernel and spread over one month. */
export async function fillLedger(dataDir: string, size: number): Promise<Ledger> {
  let recorded = 0;
  const clock = (): number => MONTH.start + Math.floor((MONTH.length - 1) * Math.min(1, recorded / size));
  const ledger = await foundLedger(await openDatabase({ dataDir }), new Keyring(dataDir), { policy: POLICY, clock });
  const stop = ledger.onAdvance(() => (recorded = ledger.head.tree.size));
  const atOnce = Math.min(MOST_AT_ONCE, Math.ceil(size / actionsOf(0).length / ROUNDS));
  for (let next = 0; recorded < size; next += atOnce) {
    await Promise.all(Array.from({ length: atOnce }, (_, offset) => record(ledger, next + offset)));
  }
  stop();
  return ledger;
}
