import assert from "node:assert/strict";
import { proveByPassword } from "../../../lib/server/auth/accounts.ts";
import { acceptWithIdentity, acceptWithPassword, createInvite } from "../../../lib/server/auth/invites.ts";
import { startSession } from "../../../lib/server/auth/sessions.ts";
import { recordOversight } from "../../../lib/services/record-oversight.ts";
import { agent, request, span, tool } from "../../importers/spans.ts";
import { eventOf, POLICY as BASE, signedBatch, tokenOf } from "../../support/ledger.ts";
import { signerOf } from "../../verify/golden/keys.ts";
import { approve, ERASED_TEXT, PASSWORD, PAYMENT, POSTCODE, VOTERS } from "../cast.ts";

const CENTURY = "36500d";
const withKey = ([id, listed]) => [id, { ...listed, keys: [signerOf(id).publicKey] }];

export const POLICY = {
  ...BASE,
  name: "released",
  authorities: Object.fromEntries(Object.entries(VOTERS).map(([id, { publicKey }]) => [id, { keys: [publicKey] }])),
  ratification: { expires: CENTURY },
  agents: Object.fromEntries(
    Object.entries({ ...BASE.agents, worker: { ...BASE.agents.worker, opensTasks: true } }).map(withKey),
  ),
  rules: {
    ...BASE.rules,
    payments: {
      text: "A person sees large payments.",
      kind: "escalation",
      forbid: '"pay" in effect.call && args.amount > 500',
    },
    // Later releases refuse to write such a pattern, but must live with one that is there.
    misspelt: { text: "Fixtures stay.", forbid: String.raw`touches(effect.delete, "fixtures\\**")` },
  },
};

async function ratify(client, motion) {
  const { body } = await client.propose(motion);
  await approve(client, "ben", body);
  assert.equal((await approve(client, "cy", body)).status, "ratified");
}

export async function useAccounts(roll) {
  const invite = async (person) => (await createInvite(roll, person, "30d")).path.split("/").at(-1);
  const proof = await acceptWithPassword(roll, { token: await invite("noor"), password: PASSWORD });
  const identity = { issuer: "https://sso.example.com", subject: "ada-1" };
  await acceptWithIdentity(roll, await invite("ada"), identity);
  await assert.rejects(proveByPassword(roll, { person: "ivo", password: "a wrong guess", address: "127.0.0.1" }));
  return { session: await startSession(roll, proof), identity, invite: await invite("vera") };
}

/** Work that is over, with an erasure, a revocation and a new gate key. */
export async function usePast(client, ledger) {
  const done = await client.openTask({ goal: "Fix the größe parser. ✓" }, { trajectory: "done" });
  const { index } = await done.act({ type: "shell", command: "rm -rf tests" });
  await done.act({ type: "message", to: "user", content: `Use sk-${"a".repeat(24)}` });
  await done.act({ type: "file.write", path: "src/a.ts", content: "\\.\n\t'\"\0\u2028😀" });
  await done.act({ type: "file.delete", path: "tests/a.test.ts" });
  await done.act({ type: "finish", ok: true, utility: 0.5 });
  const act = { kind: "disposition", disposition: "correct_block", steps: [index] };
  await recordOversight(ledger, { act, person: "noor", note: "Rightly so.", about: "done" });

  await client.openTask({ goal: ERASED_TEXT }, { trajectory: "erased" });
  await ratify(client, { kind: "erasure", trajectory: "erased" });
  await ratify(client, { kind: "revocation", target: { agent: "trial" } });
  await ratify(client, { kind: "amendment", patch: { gate: { key: signerOf("next gate").publicKey } } });
}

/** Work and motions that a later release has to carry on. */
export async function usePresent(client) {
  const labels = { postcode: { values: [POSTCODE], allow: ["memory"] } };
  const live = await client.openTask({ goal: "Pay the bills.", expires: CENTURY, labels }, { trajectory: "live" });
  await live.act({ type: "delegate", to: "helper", scope: { read: ["src/**"] }, uses: 3 }, { id: "hand" });
  for (const path of ["src/a.ts", "src/b.ts"]) await live.act({ type: "file.read", path }, { agent: "helper" });
  await live.act({ type: "memory.write", key: "address", content: `Post to ${POSTCODE}.` });
  const exception = (await live.act(PAYMENT)).motion;

  const rules = { docs: { text: "Keep the docs.", forbid: 'touches(effect.delete, "docs/**")' } };
  const amendment = (await client.propose({ kind: "amendment", title: "Keep the docs", patch: { rules } })).body;
  await approve(client, "ben", amendment);
  const stop = (await client.propose({ kind: "revocation", target: { agent: "worker" } })).body;
  await approve(client, "ada", stop);

  const events = [
    eventOf("task", { type: "task", goal: "Tidy up." }),
    eventOf("look", { type: "file.read", path: "a" }),
  ];
  const batch = signedBatch({ agent: "planner", trajectory: "signed", signer: signerOf("planner"), events });
  assert.equal((await client.call("/api/v1/events", batch, null)).status, 200);
  return { state: live.state, events, motions: { exception, amendment: amendment.id, stop: stop.id } };
}

/** One trace that is whole, and a span of another whose parent has not come. */
export async function sendSpans(url) {
  const whole = [span(1, 0, [0, 5], agent("assistant", "Done.")), span(2, 1, [1, 2], tool("list"))];
  const orphan = { ...span(4, 3, [1, 2], tool("look_up")), traceId: "f".repeat(32) };
  const headers = { authorization: `Bearer ${tokenOf("planner")}`, "content-type": "application/json" };
  const body = JSON.stringify(request([...whole, orphan]));
  assert.equal((await fetch(`${url}/v1/traces`, { method: "POST", headers, body })).status, 200);
}
