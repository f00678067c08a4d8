import { openCheckpoint, parseCheckpoint, type Checkpoint } from "../../core/crypto/checkpoint.ts";
import { cosign, verifyCosignature } from "../../core/crypto/cosignature.ts";
import { equalBytes } from "../../core/crypto/encoding.ts";
import { sha256Hex } from "../../core/crypto/hash.ts";
import { verifyConsistency } from "../../core/crypto/merkle-verify.ts";
import { rootOfLeaves } from "../../core/crypto/merkle.ts";
import { claimsKey, parseNote, parseVerifierKey, signatureLine } from "../../core/crypto/note.ts";
import { parseKeyFor } from "../../core/crypto/verifier-key.ts";
import { HoldfastError } from "../../core/records/errors.ts";
import { openIdentity, type Identity } from "./identity.ts";
import type { Submission } from "./protocol.ts";
import { CheckpointStore, type Stored } from "./store.ts";

export interface WitnessOptions {
  folder: string;
  /** Fixed on the first run. */
  name?: string;
  /** The verifier keys of the ledgers to follow. A key's name is its ledger's origin. */
  ledgerKeys: string[];
  /** Hears of what an operator must look into. */
  warn: (message: string) => void;
}

/** Cosigns a ledger's checkpoint only if it extends the last one cosigned. */
export class Witness {
  readonly identity: Identity;
  private readonly ledgers = new Map<string, { keys: string[]; store: CheckpointStore }>();
  private readonly warn: (message: string) => void;

  constructor({ folder, name, ledgerKeys, warn }: WitnessOptions) {
    const origins = ledgerKeys.map((key) => parseKeyFor("note", key).name);
    this.identity = openIdentity(folder, name);
    this.warn = warn;
    for (const origin of new Set(origins)) {
      const store = new CheckpointStore(this.identity.checkpointsFolder, origin);
      // A damaged folder should stop the start, not the first submission.
      this.readLatest(store, origin);
      this.ledgers.set(origin, { keys: ledgerKeys.filter((_, at) => origins[at] === origin), store });
    }
  }

  /** Returns the cosignature line, and only once the checkpoint is on disk. */
  add({ oldSize, proof, note }: Submission): string {
    const ledger = this.ledgers.get(parseCheckpoint(note).origin);
    if (!ledger) throw new HoldfastError("not_found", "This witness does not follow that ledger.");
    const { keys, store } = ledger;
    const { origin, size, root } = openCheckpoint(note, keys);
    if (oldSize > size) throw new HoldfastError("invalid", "The old size is above the checkpoint's size.");

    const last = this.readLatest(store, origin);
    const signed = withSignaturesOf(keys, note);
    if (last.note !== undefined && size === last.size && !equalBytes(root, last.root)) {
      const isNew = store.keepFork({ size, cosigned: last.note, offered: signed });
      if (isNew) this.warn(`${origin} has signed two histories of ${size} records. Both are in ${store.folder}.`);
    }
    if (oldSize !== last.size) throw staleSize(last.size);
    if (!verifyConsistency({ oldSize, oldRoot: last.root, size, root, proof })) {
      this.warn(`Refused ${origin} at size ${size}: it is not shown to extend size ${oldSize}.`);
      throw new HoldfastError("fork", "The checkpoint is not shown to extend the last one cosigned.");
    }

    const { name, signer } = this.identity;
    const line = cosign(note, { name, signer, time: Math.floor(Date.now() / 1000) });
    if (!store.replace(last, signed + line)) throw staleSize(this.readLatest(store, origin).size);
    return line;
  }

  /** The last checkpoint cosigned for the ledger whose origin has this hash, with both signatures. */
  latestNote(originHash: string): string | undefined {
    const [origin, ledger] = [...this.ledgers].find(([name]) => sha256Hex(name) === originHash) ?? [];
    return origin && ledger && this.readLatest(ledger.store, origin).note;
  }

  /** The witness's own cosignature shows that a stored note is undamaged, even after the ledger's key has changed. */
  private readLatest(store: CheckpointStore, origin: string): Stored & Checkpoint {
    const stored = store.latest();
    if (stored.note === undefined) return { ...stored, origin, size: 0, root: rootOfLeaves([]) };
    const damaged = new HoldfastError("corrupt", `The last checkpoint in ${store.folder} is damaged.`);
    try {
      verifyCosignature(stored.note, this.identity.verifierKey);
    } catch {
      throw damaged;
    }
    const checkpoint = parseCheckpoint(stored.note);
    if (checkpoint.origin !== origin) throw damaged;
    return { ...stored, ...checkpoint };
  }
}

function staleSize(size: number): HoldfastError {
  return new HoldfastError("conflict", `The size last cosigned is ${size}.`, { size });
}

/** Anyone can add lines to a note, so only those that were verified are kept and served. */
function withSignaturesOf(keys: string[], note: string): string {
  const { text, signatures } = parseNote(note);
  const trusted = keys.map(parseVerifierKey);
  const lines = signatures.filter((signature) => trusted.some((key) => claimsKey(signature, key))).map(signatureLine);
  return `${text}\n${[...new Set(lines)].join("")}`;
}
