import { parseCheckpoint, restoreNote } from "../crypto/checkpoint.ts";
import { equalBytes, toHex } from "../crypto/encoding.ts";
import { parseKeyFor, type VerifierKey } from "../crypto/verifier-key.ts";
import type { Governance } from "../governance/state.ts";
import { HoldfastError, messageOf } from "../records/errors.ts";
import { defined } from "../records/json.ts";
import { checkCheckpoint, checkSince, checkWitness, keysInForce } from "./checkpoints.ts";
import { Findings } from "./findings.ts";
import { type ParsedHeader, readHeader } from "./header.ts";
import { notABundle } from "./lines.ts";
import { RecordCheck, type RecordOptions } from "./records.ts";
import type { Trust, Verification, Witnessed, LedgerFacts } from "./result.ts";

/**
 * Checks a bundle that is fed to it line by line. It throws `invalid` only when it cannot start: for a key or an
 * earlier checkpoint that cannot be read, or a file that is no bundle. All else is a failure in the result.
 */
export class Verifier {
  readonly #findings = new Findings();
  readonly #pinned: VerifierKey;
  readonly #witnesses: string[];
  readonly #since: { note: string; size: number } | undefined;
  readonly #options: RecordOptions;
  #begun: { opening: ParsedHeader; records: RecordCheck } | undefined;

  constructor({ key, since, witnesses = [] }: Trust, options: RecordOptions = {}) {
    this.#pinned = parseKeyFor("note", key);
    for (const witness of witnesses) parseKeyFor("cosignature", witness);
    this.#witnesses = witnesses;
    this.#since = since === undefined ? undefined : readEarlier(since);
    this.#options = options;
  }

  line(text: string): void {
    this.#findings.line++;
    if (!text.startsWith("{") && text.trim() === "") return;
    if (this.#begun) return this.#begun.records.add(text);
    const opening = readHeader(text, this.#findings);
    this.#begun = { opening, records: new RecordCheck(opening, this.#findings, this.#since?.size, this.#options) };
  }

  finish(): Verification {
    if (!this.#begun) throw notABundle("it is empty");
    const { opening, records } = this.#begun;
    const { note, checkpoint, selection } = opening;
    const findings = this.#findings;
    const { governance, sequence } = records;
    const known = { pinned: this.#pinned, governance, tree: sequence.tree, findings };
    let since: number | undefined;
    let witnesses: Witnessed[] = [];

    const earlier = this.#since && parseCheckpoint(this.#since.note);
    const { watchedRoot } = sequence.tree;
    records.finish(earlier && watchedRoot && equalBytes(watchedRoot, earlier.root) ? earlier.size : 0);
    records.selection?.finish(checkpoint, keysInForce(known, checkpoint?.size ?? 0));
    if (note !== undefined && checkpoint) {
      const ending = { ...known, opening: { ...opening, note, checkpoint } };
      checkCheckpoint(ending);
      if (this.#since && checkSince(ending, this.#since.note)) since = this.#since.size;
      witnesses = this.#witnesses.flatMap((key) => checkWitness(ending, key, records.sizeBeforeExports) ?? []);
    }

    const result = defined({
      ok: findings.total === 0,
      records: records.count,
      failures: findings.failures,
      unlisted: findings.unlisted,
      checkpoint: checkpoint && { ...checkpoint, root: toHex(checkpoint.root) },
      ledger: governance.latest && factsOfLedger(governance.latest),
      asked: selection?.asked,
      since,
      witnesses,
      checked: findings.counts,
    });
    return { ...result, notProved: notProvedBy(result, records.erasures.unvoted) };
  }
}

/** A saved checkpoint, or the first line of an earlier bundle. */
export function readEarlier(saved: string): { note: string; size: number } {
  try {
    const text = saved.trim();
    const note = text.startsWith("{") ? (readHeader(text.split(/[\r\n]/, 1)[0]!, new Findings()).note ?? "") : text;
    return { note: restoreNote(note), size: parseCheckpoint(restoreNote(note)).size };
  } catch (error) {
    throw new HoldfastError("invalid", `The earlier checkpoint cannot be read. ${messageOf(error)}`);
  }
}

function factsOfLedger({ ledger, version, history }: Governance): LedgerFacts {
  const { policy, time } = history[0]!;
  const successions = history.filter(({ gateKey }, at) => gateKey !== history[at - 1]?.gateKey);
  return defined({
    digest: ledger,
    name: policy.name,
    founded: time,
    policyVersion: version,
    gateKeys: successions.map(({ gateKey, index }) => ({ key: gateKey, index })),
    authorities: Object.keys(policy.authorities ?? {})
      .sort()
      .map((id) => ({ id, keys: policy.authorities![id]!.keys })),
  });
}

/** What this verification leaves open, each as the end of the sentence "It does not prove …". */
function notProvedBy(result: Omit<Verification, "notProved">, unvoted: number): string[] {
  const { asked, since, witnesses, checked, checkpoint } = result;
  const shortest = Math.min(...witnesses.map(({ size }) => size));
  const limits = [
    checked.skipped > 0 && `anything about ${checked.skipped} records that depend on a failure above`,
    "that the founding keys belong to the people named: compare the founding digest with the one they hold",
    "that each recorded effect is what its action did, or that agents did nothing outside the gate",
    "that the times are true, or who sent a step without a signature: both are the gate's word, as are the names on motions and oversight records",
    unvoted > 0 &&
      `that a vote or retention asked for ${unvoted} of the erasures: the gate says that a rollback lost the originals, and no hold or minimum is checked for them`,
    checked.stepSignatures > 0 &&
      "that signed steps came in this order, that none was left out, or that their effects were read rightly: an agent signs each action alone",
    checked.stepSignatures > checked.signedContents &&
      `that the action judged is the one signed, for the ${checked.stepSignatures - checked.signedContents} of ${checked.stepSignatures} signed steps whose content is not here`,
    checked.contents === 0 && "what any step said, or that a signed event is the one judged: the bundle has no content",
    since === undefined && "that the ledger was never rolled back or rewritten: that needs an earlier checkpoint",
    witnesses.length === 0 && "that others were shown the same history: that needs a witness",
    shortest < (checkpoint?.size ?? 0) && `that every witness saw the records from ${shortest} on`,
    asked &&
      "anything about the chains left out: that none belongs here, that each chain ends where it does, and that no later memory entry exists are the gate's signed word",
    asked?.before !== undefined &&
      `what any trajectory did, or who settled what, from ${asked.before} on: it stops there`,
    asked?.teams &&
      !("trajectory" in asked) &&
      "that it holds all the teams' work: a trajectory that another team's agent acted in, or wrote a memory entry for, is left out",
    asked &&
      ("trajectory" in asked || asked.teams) &&
      "who settled or revealed these steps: the oversight chain is not included",
  ];
  return limits.filter((limit) => typeof limit === "string");
}
