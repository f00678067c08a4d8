import { canonicalJson } from "../crypto/canonical.ts";
import { sha256Hex } from "../crypto/hash.ts";
import { isJsonObject, type Json, type JsonObject } from "../records/json.ts";
import { likenessOf } from "../transitions/likeness.ts";
import { assertSoundOversight } from "../transitions/oversight.ts";
import { differences } from "../transitions/repeat.ts";
import { seal, type Sealed, saltedHash } from "../transitions/seal.ts";
import { isSignedContent } from "../transitions/signed-steps.ts";
import { timeAfter } from "../governance/halts.ts";
import type { Governance } from "../governance/state.ts";
import {
  GOVERNANCE_CHAIN,
  type LedgerRecord,
  OVERSIGHT_CHAIN,
  type OversightRecord,
  type StepRecord,
} from "../records/record.ts";
import { isTrajectoryChain, RECORD_VERSION } from "../records/record.ts";
import type { Content } from "./bundle.ts";
import { ErasureCheck } from "./erasures.ts";
import type { Findings } from "./findings.ts";
import { GovernanceCheck } from "./governance.ts";
import type { ParsedHeader } from "./header.ts";
import { judgeAgain } from "./judge-again.ts";
import { LastRecords } from "./last-records.ts";
import { ChainEnd } from "./links.ts";
import { type ReadLine, readLine } from "./read-line.ts";
import { recordShape } from "./record-shape.ts";
import { SelectionCheck } from "./selection.ts";
import { Sequence } from "./sequence.ts";
import { isMaskOf, SubjectCheck } from "./subjects.ts";
import { TrajectoryCheck } from "./trajectories.ts";

/** Of one length, so that nothing can be moved between a salt and what it salts. */
const SALT = /^[0-9a-f]{32}$/;

/** The members that a record copies from its action unchanged. */
const COPIED = [
  "scope",
  "reserved",
  "expires",
  "uses",
  "group",
  "project",
  "key",
  "permits",
  "source",
  "of",
  "ok",
  "utility",
];

export interface RecordOptions {
  /** Hears of each well-formed record, with the governance after it. Only the final result says whether it is true. */
  onRecord?: (record: LedgerRecord, beside: { governance?: Governance; content?: Content }) => void;
}

/** The checks that each line goes through. */
export class RecordCheck {
  count = 0;
  /** One past the last record that is not an export. Each export adds a record that no witness need have seen. */
  sizeBeforeExports = 0;
  readonly sequence: Sequence;
  readonly governance: GovernanceCheck;
  readonly selection: SelectionCheck | undefined;
  readonly erasures: ErasureCheck;
  readonly #trajectories: TrajectoryCheck;
  readonly #subjects: SubjectCheck;
  readonly #oversight = new ChainEnd();
  readonly #ends = new LastRecords();
  readonly #findings: Findings;
  readonly #options: RecordOptions;
  #time = "";

  constructor(opening: ParsedHeader, findings: Findings, watchedSize: number | undefined, options: RecordOptions) {
    this.#findings = findings;
    this.#options = options;
    this.sequence = new Sequence(opening, findings, watchedSize);
    this.governance = new GovernanceCheck(opening.checkpoint?.origin, findings);
    this.selection = opening.selection && new SelectionCheck(opening.selection, findings);
    this.#trajectories = new TrajectoryCheck(this.governance, findings, { isWhole: !opening.selection });
    this.erasures = new ErasureCheck(findings);
    this.#subjects = new SubjectCheck(findings, (id) => this.#trajectories.holds(id));
  }

  add(text: string): void {
    const line = readLine(text);
    if (typeof line === "string") return this.sequence.skip(line);
    this.count++;
    const index = this.sequence.add(line);
    if (!this.#hasShape(line, index)) return;
    const record = line.record as unknown as LedgerRecord;
    this.#checkTime(record);
    const sealed = seal(record, line.bytes);
    const end = this.#checkInChain(sealed);
    const hasEnded = record.kind === "vote" && this.selection?.hasEndedBy(record.time) === true;
    this.#subjects.add(record, this.governance.inForce, hasEnded);
    this.erasures.add(record, this.governance.inForce, hasEnded);
    this.#ends.add(sealed, { stated: line.fields.root, end });
    if (record.kind === "step" && record.governance === this.governance.end.root) this.#ends.vouchForGovernance();
    const isHead = this.selection?.add(record, end);
    if (record.kind === "vote" && this.governance.latest) this.#setTime(timeAfter(this.governance.latest, record));
    if (isHead || line.fields.last === true) {
      this.#trajectories.close(record.chain);
      if (isTrajectoryChain(record.chain)) this.#ends.close(record.chain);
    }
    if (record.kind !== "export") this.sizeBeforeExports = index + 1;
    const content = this.#checkedContent(record, line);
    this.#options.onRecord?.(record, { governance: this.governance.latest, content });
  }

  /** `proved` is how many of the first records an earlier checkpoint vouches for. */
  finish(proved: number): void {
    this.#findings.line++;
    const root = this.sequence.finish();
    if (root !== "signed") this.#ends.reportChanged(this.#findings);
    if (root === "other") this.#reportOtherRoot(proved);
    this.#trajectories.closeAll();
    // With no founding record nothing was judged, and that must never pass.
    if (!this.governance.latest && this.#findings.total === 0) {
      this.#findings.fail("founding", "The bundle does not start with a founding record.", 0);
    }
  }

  #reportOtherRoot(proved: number): void {
    const message = "The records do not lead to the checkpoint's root: they are not the ones that were signed.";
    const isUnexplained = this.#findings.total === 0 && !this.selection;
    const { sentence, index } = isUnexplained ? this.#ends.suspects(proved) : {};
    this.#findings.damage("tree", sentence ? `${message} ${sentence}` : message, index);
  }

  #hasShape({ record }: ReadLine, index: number): boolean {
    const fault = recordShape(record);
    if (fault === undefined) return true;
    if (typeof record.v === "number" && record.v !== RECORD_VERSION) {
      this.#findings.damage("version", `Record ${index} has version ${record.v}, unknown to this release.`, index);
    } else {
      this.#findings.damage("shape", `In record ${index}, ${fault.slice(1)} is missing, unknown or malformed.`, index);
    }
    return false;
  }

  #checkTime({ time, index }: LedgerRecord): void {
    if (time < this.#time && this.#findings.damagedAt !== this.#findings.line) {
      this.#findings.fail("time", `Record ${index} is dated earlier than the record before it.`, index);
    }
    this.#time = time;
  }

  /** Only a ratified recovery sets it back. */
  #setTime(time: string): void {
    if (time < this.#time) this.selection?.setTimeBack(time);
    this.#time = time;
  }

  #checkInChain(sealed: Sealed): ChainEnd {
    const { record } = sealed;
    if (record.chain === GOVERNANCE_CHAIN) {
      this.governance.add(sealed);
      if (record.kind === "standing" && !this.governance.end.isBlamed && !this.selection?.hasEndedBy(record.time))
        this.#trajectories.checkSourceOf(record);
      return this.governance.end;
    }
    if (record.chain !== OVERSIGHT_CHAIN) return this.#trajectories.add(sealed);
    this.#oversight.extend(sealed, this.#findings);
    const { inForce } = this.governance;
    if (!inForce) this.#findings.counts.skipped++;
    else {
      this.#oversight.isBlamed = !judgeAgain(record, this.#findings, () => {
        assertSoundOversight(inForce, record as OversightRecord);
        return record;
      });
    }
    return this.#oversight;
  }

  #checkedContent(record: LedgerRecord, { fields: { content } }: ReadLine): Content | undefined {
    if (content === undefined) return undefined;
    this.#findings.counts.contents++;
    if (record.kind === "step" && record.signed) this.#findings.counts.signedContents++;
    const fault = contentFault(record, content);
    if (fault === undefined) return content as unknown as Content;
    this.#findings.fail("content", `The content of record ${record.index} ${fault}.`, record.index);
    return undefined;
  }
}

/** Why this is not the content that the record was made with, if it is not. */
function contentFault(record: LedgerRecord, content: Json): string | undefined {
  if (!isJsonObject(content) || typeof content.salt !== "string" || !SALT.test(content.salt)) return "has no salt";
  const [committed, value] =
    record.kind === "step" ? [record.action, content.action] : ["text" in record && record.text, content.text];
  if (value === undefined || saltedHash(content.salt, value) !== committed) return "is not what the record hashed";
  if (record.kind !== "step") return undefined;
  if (!isJsonObject(value) || value.type !== record.effect.type) return "is another type of action than was judged";
  if (record.likeness !== undefined && record.likeness !== likenessOf(content.salt, value, record.effect)) {
    return "has another likeness than the record states";
  }
  if (!hasTermsOf(record, value)) return "sets other terms than were judged";
  if (record.signed && !isSignedContent(record, content)) return `is not the action that ${record.caller} signed`;
  return record.event && !isSignedEvent(record, content) ? `is not the event that ${record.agent} signed` : undefined;
}

/** Else the gate could record a wider grant than the one that an agent signed. */
function hasTermsOf({ terms = {}, effect }: StepRecord, action: JsonObject): boolean {
  const names = action.type === "delegate" ? [...COPIED, "to"] : COPIED;
  const stated = {
    ...Object.fromEntries(names.map((name) => [name, action[name] ?? undefined])),
    labels: without(action.labels, ["patterns", "paths", "values", "facts"]),
    rules: without(action.rules, ["text"]),
    entry: terms.entry,
    subject: action.subject === undefined ? undefined : (terms.subject ?? "a pseudonym"),
  };
  return effect.maskedSubject ? isMaskOf(terms, stated) : differences(stated, terms).length === 0;
}

function without(table: Json | undefined, erasable: string[]): object | undefined {
  if (!isJsonObject(table)) return undefined;
  const lasting = (entry: Json): object =>
    Object.fromEntries(Object.entries(entry ?? {}).filter(([name]) => !erasable.includes(name)));
  return Object.fromEntries(Object.entries(table).map(([id, entry]) => [id, lasting(entry)]));
}

function isSignedEvent({ id, evidence, grant, event }: StepRecord, { time, nonce, action }: JsonObject): boolean {
  // A record leaves out an empty list of evidence, which the agent may have signed.
  return [evidence, evidence ?? []].some(
    (cited) => sha256Hex(canonicalJson({ id, time, nonce, action, evidence: cited, grant })) === event?.hash,
  );
}
