import { randomHex } from "../../lib/core/crypto/hash.ts";
import { saltedHash } from "../../lib/core/transitions/seal.ts";
import { Walk } from "../../lib/ledger/integrity/walk.ts";
import { allContent } from "../support/content.ts";
import { observe, say, task } from "../trajectory/support.ts";

export const labelled = (values, allow = []) =>
  Object.fromEntries(Object.entries(values).map(([name, value]) => [name, { values: [value].flat(), allow }]));

/** The second step of a new trajectory whose task labels `values`. */
export async function stepWith(ledger, values, { trajectory, ...rest } = {}) {
  return (await observe(ledger, [task({ labels: labelled(values), ...rest }), say("Done.")], { trajectory }))[1];
}

/** A note that is stored as typed, as release 0.1.0 stored every note. */
export function uncutNote(ledger, steps, text) {
  const payload = { salt: randomHex(16), text };
  const act = { kind: "disposition", disposition: "incident", steps: steps.map(({ index }) => index), person: "noor" };
  return ledger.transact((attempt) =>
    attempt.stage((stage) => {
      const record = { ...stage.place("oversight"), ...act, text: saltedHash(payload.salt, text) };
      stage.toOversight(record, { payload, about: steps.map(({ chain }) => chain) });
    }),
  );
}

/** All the content that the database can still decrypt. */
export async function readable(ledger) {
  return (await allContent(ledger)).map(({ body }) => body).join("\n");
}

/** What background verification finds wrong. */
export async function faultsOf(ledger) {
  const walk = new Walk(ledger, await ledger.currentHead());
  while (!walk.isDone) await walk.advance();
  return walk.faults;
}
