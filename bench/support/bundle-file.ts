import { closeSync, openSync, writeSync } from "node:fs";
import { signCheckpoint } from "../../lib/core/crypto/checkpoint.ts";
import { chainHash, randomHex } from "../../lib/core/crypto/hash.ts";
import { CompactRange, leafHash } from "../../lib/core/crypto/merkle.ts";
import { eventsMessage } from "../../lib/core/crypto/messages.ts";
import { generatePrivateKeyPem, type Signer, signerFromPem } from "../../lib/core/crypto/signature.ts";
import { foundingRecord, governanceFrom, seal, type Sealed } from "../../lib/core/transitions/seal.ts";
import { proposeStep } from "../../lib/core/transitions/steps.ts";
import { applyToTrajectory, emptyTrajectory, eventHead } from "../../lib/core/transitions/trajectory.ts";
import { originOf } from "../../lib/ledger/read/head.ts";
import { verifierKeyOf } from "../../lib/ledger/open.ts";
import type { Policy } from "../../lib/core/records/policy.ts";
import { RECORD_VERSION, type StepFacts } from "../../lib/core/records/record.ts";

const BATCH = 200;
/** Kept free for the first line, which is known only at the end. */
const HEADER_BYTES = 512;

const newSigner = (): Signer => signerFromPem(generatePrivateKeyPem());

function policyFor(agent: Signer): Policy {
  const scope = {
    read: ["**"],
    write: ["src/**"],
    delete: ["**"],
    run: ["pytest"],
    call: ["*"],
    tell: ["user", "memory"],
  };
  return {
    authorities: Object.fromEntries(["ada", "ben", "cy"].map((id) => [id, { keys: [newSigner().publicKey] }])),
    roles: { lead: { scope } },
    agents: { planner: { role: "lead", opensTasks: true, keys: [agent.publicKey] } },
    labels: { "api-key": { patterns: ["sk-[A-Za-z0-9]{20,}"], allow: [] } },
    rules: { "keep-tests": { text: "Tests are never deleted.", forbid: 'touches(effect.delete, "tests/**")' } },
  };
}

/** Mostly admitted work on ever new paths; one step in twenty breaks a rule or leaks a label. */
function deedAt(position: number, trajectory: string): Pick<StepFacts, "effect" | "terms"> {
  const path = `src/${trajectory}/file-${position}.ts`;
  if (position === 0) return { effect: { type: "task" }, terms: { labels: { name: { allow: ["user"] } } } };
  if (position === 1) return { effect: { type: "memory.write", tell: ["memory"] }, terms: { key: trajectory } };
  if (position === BATCH - 1) return { effect: { type: "finish", tell: ["user"] }, terms: { ok: true } };
  if (position % 40 === 0) return { effect: { type: "file.delete", delete: [`tests/${position}.ts`] } };
  const label = position % 20 === 0 ? "api-key" : "name";
  const deeds: Pick<StepFacts, "effect" | "terms">[] = [
    { effect: { type: "message", tell: ["user"], labels: [label], flows: [{ label, to: ["user"] }] } },
    { effect: { type: "file.read", read: [path] } },
    { effect: { type: "file.write", write: [path] } },
    { effect: { type: "shell", run: ["pytest"] } },
    { effect: { type: "result" }, terms: { of: `s${position - 1}`, ok: true } },
  ];
  return deeds[position % deeds.length]!;
}

/** Writes a whole bundle of finished trajectories, each one signed batch, through the real engine. Gives its key. */
export function writeBundle(path: string, records: number): string {
  const [gate, agent] = [newSigner(), newSigner()];
  const founding = seal(
    foundingRecord({ policy: policyFor(agent), gate: gate.publicKey, time: new Date(0).toISOString() }),
  );
  const governance = governanceFrom(founding);
  const tree = new CompactRange();
  const file = openSync(path, "w");
  const lineOf = ({ bytes }: Sealed, isLast: boolean): string => {
    tree.append(leafHash(bytes));
    return `{"record":${bytes}${isLast ? ',"last":true' : ""}}\n`;
  };
  writeSync(file, `${" ".repeat(HEADER_BYTES)}\n${lineOf(founding, false)}`);
  while (tree.size < records) {
    const trajectory = emptyTrajectory(`run-${tree.size}`);
    const time = new Date(tree.size * 1000).toISOString();
    let text = "";
    for (let position = 0; position < BATCH; position++) {
      const link = { position, hash: randomHex(32) };
      const head = position === BATCH - 1 && chainHash(eventHead(trajectory, "planner", position), link.hash);
      const event = head ? { ...link, head, key: agent.publicKey, signature: agent.sign(eventsMessage(head)) } : link;
      const sent = { id: `s${position}`, agent: "planner", caller: "planner", action: randomHex(32), event };
      const place = { v: RECORD_VERSION, index: tree.size, time, chain: trajectory.id, prev: trajectory.root } as const;
      const facts: StepFacts = { ...sent, source: "events", ...deedAt(position, trajectory.id) };
      const sealed = seal(proposeStep({ governance, trajectory }, facts, place));
      applyToTrajectory(trajectory, sealed, governance);
      text += lineOf(sealed, position === BATCH - 1);
    }
    writeSync(file, text);
  }
  const checkpoint = signCheckpoint({ origin: originOf(governance), size: tree.size, root: tree.root() }, [gate]);
  writeSync(file, JSON.stringify({ holdfast: 1, checkpoint, marked: true }), 0);
  closeSync(file);
  return verifierKeyOf(governance);
}
