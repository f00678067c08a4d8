import { sha256Hex } from "../core/crypto/hash.ts";
import type { Signer } from "../core/crypto/signature.ts";
import { type Answer, answerMessage, saltAnswer } from "../authoring/ballot.ts";
import type { Ledger } from "../ledger/ledger.ts";
import type { Policy } from "../core/records/policy.ts";
import { castVote } from "../services/motions/cast-vote.ts";
import type { Credential } from "../services/agents/authenticate.ts";
import { demoToken, makeDemoSigner } from "./keys.ts";

const AUTHORITIES = { ada: "Ada Example", ben: "Ben Example", cleo: "Cleo Example" };
const PEOPLE: Policy["people"] = {
  noor: { name: "Noor Example", access: "reviewer" },
  ivo: { name: "Ivo Example", access: "auditor" },
  vera: { name: "Vera Example", access: "viewer" },
  sam: { name: "Sam Example", access: "reviewer", teams: ["support"] },
};
export const APPROVER = "omar";
/** She cannot vote on her agents' amendments, which leaves those to Ada and Ben. They own only their laptops. */
const OWNER = "cleo";

/** The demo's fictional people and agents, with their keys. */
export class Cast {
  readonly #dataDir: string;
  readonly #signers = new Map<string, Signer>();

  constructor(dataDir: string) {
    this.#dataDir = dataDir;
  }

  signer(holder: string): Signer {
    if (!this.#signers.has(holder)) this.#signers.set(holder, makeDemoSigner(this.#dataDir, holder));
    return this.#signers.get(holder)!;
  }

  credential(agent: string): Credential {
    return { agent, token: `sha256:${sha256Hex(demoToken(this.signer(agent)))}` };
  }

  /** The example's rules, with people to govern them and credentials for their agents. */
  staff(policy: Policy): Policy {
    const keys = (holder: string): string[] => [this.signer(holder).publicKey];
    const authorities = Object.entries(AUTHORITIES).map(([id, name]) => [id, { name, keys: keys(id) }]);
    const agents = Object.entries(policy.agents ?? {}).map(([id, agent]) => {
      return [
        id,
        {
          ...agent,
          owner: /^(\w+)-laptop$/.exec(id)?.[1] ?? OWNER,
          keys: keys(id),
          tokens: [this.credential(id).token],
        },
      ];
    });
    return {
      ...policy,
      people: { [APPROVER]: { name: "Omar Example", access: "approver", keys: keys(APPROVER) }, ...PEOPLE },
      retention: { max: "90d" },
      authorities: Object.fromEntries(authorities),
      agents: Object.fromEntries(agents),
    };
  }

  async vote(ledger: Ledger, motion: { id: string; digest: string }, voters: string[], answer: Answer): Promise<void> {
    for (const authority of voters) {
      const salted = saltAnswer(answer);
      const signature = this.signer(authority).sign(answerMessage(motion.digest, salted));
      await castVote(ledger, motion.id, { ...salted, authority, signature });
    }
  }
}
