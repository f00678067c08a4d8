import { randomHex } from "../core/crypto/hash.ts";
import { generatePrivateKeyPem, signerFromPem } from "../core/crypto/signature.ts";
import { foundingRecord, governanceFrom, saltedHash, seal, type Sealed } from "../core/transitions/seal.ts";
import { applyToTrajectory, emptyTrajectory } from "../core/transitions/trajectory.ts";
import { complete } from "../extract/labels/pace.ts";
import { canonicalSubject } from "../extract/subject.ts";
import { enact } from "../core/governance/enact.ts";
import { assertSoundBody } from "../core/governance/motions.ts";
import type { Governance } from "../core/governance/state.ts";
import type { Decision } from "../core/records/decision.ts";
import { HoldfastError } from "../core/records/errors.ts";
import type { MotionBody } from "../core/records/motion.ts";
import type { Policy } from "../core/records/policy.ts";
import {
  GOVERNANCE_CHAIN,
  type LedgerRecord,
  type Place,
  RECORD_VERSION,
  type StepSource,
} from "../core/records/record.ts";
import type { Step } from "../core/records/step.ts";
import { emptyContent } from "./content.ts";
import { decisionOf } from "./decision.ts";
import type { Judged } from "./judge.ts";
import type { FoundMemory } from "./prepare.ts";
import { recordedAlready, runStep, type StepTarget } from "./pipeline.ts";
import { rulesShownBy, stateToken } from "./tokens.ts";

interface Options {
  /** `gate` enforces. `events` observes, and `import` also lets an unlisted agent open a task. */
  source?: StepSource;
}

interface TrajectoryInMemory extends StepTarget {
  /** A redacted step that is sent again needs its payload for the answer. */
  redacted: Map<string, Judged>;
}

/** The gate without a ledger, credentials or votes: for scenarios, replays and learning. The kernel is the same. */
export class MemoryGate {
  governance: Governance;
  /** Called with each record of a trajectory, in order. */
  onRecord?: (sealed: Sealed) => void;
  readonly #signer = signerFromPem(generatePrivateKeyPem());
  readonly #states = new Map<string, TrajectoryInMemory>();
  readonly #memory = new Map<string, FoundMemory>();
  /** For a key in which a subject was masked: that of its latest write, as the record has it. */
  readonly #recordedKeys = new Map<string, string>();
  readonly #subjectSalt = randomHex(16);
  #size = 1;
  #time: string;

  /** `policy` must be valid. The clock stands still but for `wait`. */
  constructor(policy: Policy, now: Date = new Date()) {
    this.#time = now.toISOString();
    this.governance = governanceFrom(seal(foundingRecord({ policy, gate: this.#signer.publicKey, time: this.#time })));
  }

  submit(step: Step, options: Options = {}): Decision {
    const judged = this.record(step, options);
    const state = this.stateOf(step.trajectory);
    return decisionOf(state, judged, { state: stateToken(state, judged.record, this.#signer) });
  }

  /** Extracts, decides and chains a step, without making an answer or signing a token. */
  record(step: Step, { source = "gate" }: Options = {}): Judged {
    const state = this.stateOf(step.trajectory);
    const known = recordedAlready(state, step);
    if (known) return state.redacted.get(step.id) ?? { record: known };

    const { action } = step;
    const key = action.type === "memory.read" ? this.#keyFor(action.key, state) : undefined;
    const memory = key === undefined ? undefined : this.#memory.get(key);
    const presented = rulesShownBy(state, step.state);
    const submission = { step, source, presented, pseudonym: this.#pseudonymIn(step), memoryKey: key };
    const judged = complete(runStep(state, submission, memory));
    const { record, payload } = judged;
    if (payload?.redactions) state.redacted.set(step.id, judged);
    const written = record.terms?.key;
    if (action.type !== "memory.write" || written === undefined) return judged;
    const entry = state.trajectory.memory.get(written);
    if (entry?.index !== record.index) return judged;
    this.#memory.set(written, { entry, inherited: payload?.brings });
    if (written !== action.key || this.#recordedKeys.has(written)) this.#recordedKeys.set(action.key, written);
    return judged;
  }

  #keyFor(key: string, { content }: TrajectoryInMemory): string {
    return this.#recordedKeys.get(key) ?? (this.#memory.has(key) ? key : (content.subject?.mask(key) ?? key));
  }

  /** Puts an amendment or a revocation in force as if it had been ratified. */
  enact(body: MotionBody): void {
    assertSoundBody(this.governance.policy, body, { needsAuthorities: false });
    const target = body.kind === "revocation" && "grant" in body.target ? body.target : undefined;
    if (target && !this.#states.get(target.trajectory)?.trajectory.grants.has(target.grant)) {
      throw new HoldfastError("invalid", `Trajectory ${target.trajectory} has no grant ${target.grant}.`);
    }
    const place: Place = {
      v: RECORD_VERSION,
      index: this.#size++,
      time: this.#time,
      chain: GOVERNANCE_CHAIN,
      prev: this.governance.root,
    };
    this.governance = enact(this.governance, { body, place, ratifiedBy: [] });
  }

  wait(milliseconds: number): void {
    this.#time = new Date(Date.parse(this.#time) + milliseconds).toISOString();
  }

  /** Drops a trajectory that will get no more steps, so that a long replay needs no more memory than a short one. */
  forget(id: string): void {
    for (const key of this.#states.get(id)?.trajectory.memory.keys() ?? []) {
      if (this.#memory.get(key)?.entry.chain === id) this.#memory.delete(key);
    }
    this.#states.delete(id);
  }

  stateOf(id: string): TrajectoryInMemory {
    let state = this.#states.get(id);
    if (!state) this.#states.set(id, (state = this.#emptyState(id)));
    state.governance = this.governance;
    return state;
  }

  /** Nothing is erased here, so a salted hash does for the ledger's table. */
  #pseudonymIn({ action }: Step): string | undefined {
    if (action.type !== "task" || action.subject === undefined) return undefined;
    return saltedHash(this.#subjectSalt, canonicalSubject(action.subject)).slice(0, 32);
  }

  #emptyState(id: string): TrajectoryInMemory {
    const trajectory = emptyTrajectory(id);
    const append = (record: LedgerRecord): void => {
      const sealed = seal(record);
      this.#size += 1;
      applyToTrajectory(trajectory, sealed, this.governance);
      this.onRecord?.(sealed);
    };
    return {
      governance: this.governance,
      trajectory,
      content: emptyContent(),
      redacted: new Map(),
      nextPlace: () => ({ v: RECORD_VERSION, index: this.#size, time: this.#time, chain: id, prev: trajectory.root }),
      appendStep: ({ record }) => append(record),
      appendException: append,
    };
  }
}
