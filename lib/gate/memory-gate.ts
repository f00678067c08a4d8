import { generatePrivateKeyPem, signerFromPem } from "../core/crypto/signature.ts";
import { foundingRecord, governanceFrom, seal, type Sealed } from "../core/transitions/seal.ts";
import { opensException, proposeException } from "../core/transitions/steps.ts";
import { applyToTrajectory, emptyTrajectory } from "../core/transitions/trajectory.ts";
import { complete } from "../extract/labels/pace.ts";
import { enact } from "../core/governance/enact.ts";
import { assertSoundBody } from "../core/governance/motions.ts";
import type { Governance } from "../core/governance/state.ts";
import type { Decision } from "../core/records/decision.ts";
import { HoldfastError } from "../core/records/errors.ts";
import type { MotionBody } from "../core/records/motion.ts";
import type { Policy } from "../core/records/policy.ts";
import { GOVERNANCE_CHAIN, type Place, RECORD_VERSION, type StepSource } from "../core/records/record.ts";
import type { Step } from "../core/records/step.ts";
import { applyPayload, emptyContent } from "./content.ts";
import { decisionOf } from "./decision.ts";
import { judge, type Judged } from "./judge.ts";
import { prepare, type Recalled, type GateState } from "./prepare.ts";
import { recordedAlready } from "./same-step.ts";
import { rulesShownBy, stateToken } from "./tokens.ts";

interface Options {
  /** `gate` enforces. `events` observes, and `import` also lets an unlisted agent open a task. */
  source?: StepSource;
}

/** The gate without a ledger, credentials or votes: for scenarios, replays and learning. The kernel is the same. */
export class MemoryGate {
  governance: Governance;
  /** Called with each record of a trajectory, in order. */
  onRecord?: (sealed: Sealed) => void;
  readonly #signer = signerFromPem(generatePrivateKeyPem());
  readonly #scenes = new Map<string, GateState & { redacted: Map<string, Judged> }>();
  readonly #memory = new Map<string, Recalled>();
  #size = 1;
  #time: string;

  /** `policy` must be valid. The clock stands still but for `wait`. */
  constructor(policy: Policy, now: Date = new Date()) {
    this.#time = now.toISOString();
    this.governance = governanceFrom(seal(foundingRecord({ policy, gate: this.#signer.publicKey, time: this.#time })));
  }

  submit(step: Step, options: Options = {}): Decision {
    const judged = this.record(step, options);
    const scene = this.scene(step.trajectory);
    return decisionOf(scene, judged, { state: stateToken(scene, judged.record, this.#signer) });
  }

  /** Extracts, decides and chains a step, without making an answer or signing a token. */
  record(step: Step, { source = "gate" }: Options = {}): Judged {
    const scene = this.scene(step.trajectory);
    const { governance, trajectory, content } = scene;
    const known = recordedAlready(scene, step);
    if (known) return scene.redacted.get(step.id) ?? { record: known };

    const { action } = step;
    const recalled = action.type === "memory.read" ? this.#memory.get(action.key) : undefined;
    const presented = rulesShownBy(scene, step.state);
    const prepared = complete(prepare(scene, { step, source, presented }, recalled));
    const judged = judge({ governance, trajectory, entry: recalled?.entry }, prepared, this.#place(scene));
    const { record, payload } = judged;
    this.#append(scene, seal(record));
    if (opensException(record)) this.#append(scene, seal(proposeException(governance, record, this.#place(scene))));
    if (payload)
      complete(applyPayload(content, { record, payload, brought: recalled?.brought, labels: prepared.labels }));
    if (payload?.redactions) scene.redacted.set(step.id, judged);
    const entry = action.type === "memory.write" ? trajectory.memory.get(action.key) : undefined;
    if (entry?.index === record.index) this.#memory.set(record.terms!.key!, { entry, brought: payload?.brings });
    return judged;
  }

  /** Puts an amendment or a revocation in force as if it had been ratified. */
  enact(body: MotionBody): void {
    assertSoundBody(this.governance.policy, body, { needsAuthorities: false });
    const target = body.kind === "revocation" && "grant" in body.target ? body.target : undefined;
    if (target && !this.#scenes.get(target.trajectory)?.trajectory.grants.has(target.grant)) {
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
    for (const key of this.#scenes.get(id)?.trajectory.memory.keys() ?? []) {
      if (this.#memory.get(key)?.entry.chain === id) this.#memory.delete(key);
    }
    this.#scenes.delete(id);
  }

  scene(id: string): GateState & { redacted: Map<string, Judged> } {
    let scene = this.#scenes.get(id);
    if (!scene) {
      scene = {
        governance: this.governance,
        trajectory: emptyTrajectory(id),
        content: emptyContent(),
        redacted: new Map(),
      };
      this.#scenes.set(id, scene);
    }
    scene.governance = this.governance;
    return scene;
  }

  #place({ trajectory }: GateState): Place {
    return { v: RECORD_VERSION, index: this.#size, time: this.#time, chain: trajectory.id, prev: trajectory.root };
  }

  #append({ trajectory }: GateState, sealed: Sealed): void {
    this.#size += 1;
    applyToTrajectory(trajectory, sealed, this.governance);
    this.onRecord?.(sealed);
  }
}
