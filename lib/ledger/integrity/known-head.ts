// What the data folder knows of the ledger. It is kept outside the database, to show a database that has gone back.
import { closeSync, constants, existsSync, openSync, readFileSync, writeSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { listedAgents } from "../../core/checks/listed.ts";
import { type Checkpoint, parseCheckpoint, restoreNote } from "../../core/crypto/checkpoint.ts";
import { fromHex, toHex } from "../../core/crypto/encoding.ts";
import { sha256Hex } from "../../core/crypto/hash.ts";
import { openHalts } from "../../core/governance/halts.ts";
import type { Governance } from "../../core/governance/state.ts";
import { openStops } from "../../core/governance/stops.ts";
import { agentLapse } from "../../core/checks/lapse.ts";
import { HoldfastError, messageOf } from "../../core/records/errors.ts";
import { idSchema } from "../../core/records/schemas/names.ts";
import { decodeText } from "../../core/records/text.ts";
import { type Head, originOf } from "../read/head.ts";
import { replaceFile } from "../keys/durable-files.ts";

const CHECKPOINT = "latest.checkpoint";
const GOVERNANCE = "latest.governance";
const COMMIT = "latest.commit";
/** Always of one length, so that it is written in place. */
const COMMIT_LINE = /^(holdfast\/[0-9a-f]{64}) (\d{16}) ([0-9a-f]{64})\n$/;

export interface SignedCheckpoint extends Checkpoint {
  note: string;
}

const holdTargetSchema = z.union([
  z.object({ trajectory: idSchema }),
  z.object({ subject: idSchema }),
  z.object({ agent: idSchema }),
]);

const summarySchema = z.object({
  ledger: z.string(),
  version: z.int().min(1),
  /** The index of the record that made that version, and its time: together they tell two histories apart. */
  since: z.string(),
  barred: z.array(idSchema),
  /** Those of them that no rejection of a stop can bring back. */
  revoked: z.array(idSchema).default([]),
  erased: z.array(idSchema),
  /** Of each enrolled agent that has a credential which no longer works: `ended`, or its present token's hash. */
  enrolled: z.record(idSchema, z.string()).default({}),
  /** Those that stand. */
  holds: z.array(z.object({ target: holdTargetSchema, person: idSchema })).default([]),
  /** The halts that the ledger had, each as the hash of its checkpoint. */
  halts: z.array(z.string()),
});
export type GovernanceSummary = z.infer<typeof summarySchema>;

export function summaryOf(governance: Governance): GovernanceSummary {
  const { ledger, version, enrolled, history, revocations, halts } = governance;
  const everListed = new Set(history.flatMap((past) => Object.keys(past.policy.agents ?? {})));
  const listed = listedAgents(governance);
  const suspended = openStops(governance).flatMap(({ target }) => ("agent" in target ? [target.agent] : []));
  const barred = [...new Set([...everListed, ...listed.keys(), ...revocations.agents, ...suspended])].filter(
    (agent) => !listed.has(agent) || agentLapse(revocations, agent),
  );
  const { index, time } = history.at(-1)!;
  // What an open halt lists is still owed, also if that halt is lost in its turn.
  const owed = openHalts(governance).flatMap(({ lost }) => lost ?? []);
  const owedAgents = owed.flatMap(({ agents = [] }) => agents);
  const removed = [...everListed].filter((agent) => !listed.has(agent));
  const lostVersion = owed.findLast((lost) => lost.version !== undefined)?.version;
  return {
    ledger,
    version: lostVersion ?? version,
    since: lostVersion === undefined ? `${index} ${time}` : "lost",
    barred: [...new Set([...barred, ...owedAgents])],
    revoked: [...new Set([...revocations.agents, ...removed, ...owedAgents])],
    erased: [...new Set([...revocations.erased, ...owed.flatMap(({ erased = [] }) => erased)])],
    enrolled: Object.fromEntries([
      ...[...enrolled].flatMap(([id, { ended, credentials }]) =>
        ended || credentials.length > 1 ? [[id, ended ? "ended" : credentials.at(-1)!.token]] : [],
      ),
      ...owed.flatMap((lost) => lost.enrolled ?? []).map((id) => [id, "ended"]),
    ]),
    holds: [...governance.holds.byId.values()].flatMap(({ record: { target, person }, released }) =>
      released ? [] : [{ target, person }],
    ),
    halts: halts.map(({ checkpoint }) => sha256Hex(checkpoint)),
  };
}

export function knownCheckpointPath(dataDir: string): string {
  return join(dataDir, CHECKPOINT);
}

/** The three files that a data folder keeps of one ledger. Those of any other ledger are passed over. */
export class KnownHead {
  readonly #dataDir: string;
  readonly #ledger: string;

  constructor(dataDir: string, ledger: string) {
    this.#dataDir = dataDir;
    this.#ledger = ledger;
  }

  checkpoint(): SignedCheckpoint | undefined {
    const saved = this.#read(CHECKPOINT, (text) => {
      const note = restoreNote(text);
      return { ...parseCheckpoint(note), note };
    });
    return saved?.origin === originOf({ ledger: this.#ledger }) ? saved : undefined;
  }

  /** It is not synced, so after a power cut it may be older, or empty. */
  commit(): Checkpoint | undefined {
    const [, origin, size, root] = this.#read(COMMIT, (text) => COMMIT_LINE.exec(text)) ?? [];
    if (origin !== originOf({ ledger: this.#ledger })) return undefined;
    return { origin, size: Number(size), root: fromHex(root!) };
  }

  summary(): GovernanceSummary | undefined {
    const saved = this.#read(GOVERNANCE, (text) => summarySchema.parse(JSON.parse(text)));
    return saved?.ledger === this.#ledger ? saved : undefined;
  }

  /**
   * Has a halt on the ledger already told the authorities of this loss, or of a greater one?
   * `summary` is the one that the folder held together with the checkpoint.
   */
  isReported(
    { size, note }: SignedCheckpoint,
    governance: Governance,
    summary: GovernanceSummary | undefined,
  ): boolean {
    const seen = summary?.halts;
    const open = openHalts(governance);
    return governance.halts.some((halt) => {
      if (halt.checkpoint === note) return true;
      // A halt that this folder had seen end came before the loss, and so says nothing of it.
      const isLater = open.includes(halt) || (seen !== undefined && !seen.includes(sha256Hex(halt.checkpoint)));
      return isLater && parseCheckpoint(halt.checkpoint).size >= size;
    });
  }

  /** A few microseconds, so that every commit can afford it. It outlives the process, though not a power cut. */
  noteCommit({ tree, governance }: Head): void {
    const line = `${originOf(governance)} ${String(tree.size).padStart(16, "0")} ${toHex(tree.root())}\n`;
    const file = openSync(join(this.#dataDir, COMMIT), constants.O_WRONLY | constants.O_CREAT);
    try {
      writeSync(file, line);
    } finally {
      closeSync(file);
    }
  }

  /** Both are on disk when it returns. It leaves a later checkpoint alone: another process's, or the proof of a loss. */
  save({ tree, governance }: Head, note: string): void {
    const saved = this.checkpoint();
    if (saved && saved.size > tree.size && !this.isReported(saved, governance, this.summary())) return;
    const summary = JSON.stringify(summaryOf(governance));
    if (summary !== JSON.stringify(this.summary())) this.#replace(GOVERNANCE, `${summary}\n`);
    if (saved?.note !== note) this.#replace(CHECKPOINT, note);
  }

  /** Makes a checkpoint that the database may lack the one to compare it with. */
  keepAsProof(note: string): void {
    this.#replace(CHECKPOINT, note);
    this.#replace(COMMIT, "");
  }

  #replace(name: string, text: string): void {
    replaceFile(join(this.#dataDir, name), text, { flush: true });
  }

  #read<Value>(name: string, parse: (text: string) => Value): Value | undefined {
    const path = join(this.#dataDir, name);
    if (!existsSync(path)) return undefined;
    try {
      return parse(decodeText(readFileSync(path), { file: name }));
    } catch (error) {
      const cause = error instanceof z.ZodError || error instanceof SyntaxError ? "It is damaged." : messageOf(error);
      throw new HoldfastError(
        "unavailable",
        `${path} cannot be read, so a database that went back would go unnoticed. ${cause} Put back a good copy, or delete it if the database is certainly the latest.`,
      );
    }
  }
}
