import { canonicalJson } from "../../lib/core/crypto/canonical.ts";
import { chainHash, randomHex, sha256Hex } from "../../lib/core/crypto/hash.ts";
import { eventChainStart, eventsMessage } from "../../lib/core/crypto/messages.ts";
import { generatePrivateKeyPem, type Signer, signerFromPem } from "../../lib/core/crypto/signature.ts";
import type { Policy } from "../../lib/core/records/policy.ts";
import type { Action, EventBatch } from "../../lib/core/records/step.ts";

const newSigner = (): Signer => signerFromPem(generatePrivateKeyPem());
export const agentSigner = newSigner();
export const AGENT = "bot";
export const TOKEN = randomHex(16);
export const BATCH = 200;

/** A small policy with one of everything that costs time: scopes, a pattern label and rules. */
export const POLICY: Policy = {
  authorities: Object.fromEntries(["ada", "ben", "cy"].map((id) => [id, { keys: [newSigner().publicKey] }])),
  roles: { dev: { scope: { read: ["**"], write: ["src/**"], delete: ["**"], call: ["*"], tell: ["user"] } } },
  agents: {
    [AGENT]: { role: "dev", opensTasks: true, keys: [agentSigner.publicKey], tokens: [`sha256:${sha256Hex(TOKEN)}`] },
  },
  labels: { "api-key": { patterns: ["sk-[A-Za-z0-9]{20,}"], allow: [] } },
  rules: {
    "keep-tests": { text: "Tests are never deleted.", forbid: 'touches(effect.delete, "tests/**")' },
    "no-wipe": { text: "Nobody wipes.", forbid: 'touches(effect.call, "wipe")' },
  },
};

export const TASK: Action = { type: "task", goal: "Keep the catalogue up to date." };

/** Reads, writes, tool calls and messages. One in a hundred is blocked. */
export function actionAt(place: number): Action {
  if (place % 100 === 99) return { type: "file.delete", path: "tests/test_catalogue.py" };
  const path = `src/catalogue/item_${place % 500}.py`;
  if (place % 4 === 0) return { type: "file.read", path };
  if (place % 4 === 1) return { type: "file.write", path, content: `PRICE = ${place}\n` };
  if (place % 4 === 2) return { type: "tool", name: "search", args: { query: `supplier of item ${place}`, limit: 10 } };
  return {
    type: "message",
    to: "user",
    content: `Item ${place} now has its new price, and its supplier is confirmed.`,
  };
}

/** A whole trajectory as one signed batch. One that is left unfinished stays in the gate's memory for longer. */
export function signedTrajectory(trajectory: string, { isFinished = true } = {}): EventBatch {
  const time = new Date().toISOString();
  const events = Array.from({ length: BATCH }, (_, place) => {
    const action: Action =
      place === 0 ? TASK : isFinished && place === BATCH - 1 ? { type: "finish", ok: true } : actionAt(place);
    return { id: `e${place}`, time, nonce: randomHex(16), action };
  });
  const start = eventChainStart({ agent: AGENT, trajectory });
  const head = events.reduce((before, event) => chainHash(before, sha256Hex(canonicalJson(event))), start);
  return { agent: AGENT, trajectory, from: 0, events, head, signature: agentSigner.sign(eventsMessage(head)) };
}
