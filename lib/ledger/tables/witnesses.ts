import { toHex } from "../../core/crypto/encoding.ts";
import { hmacSha256 } from "../../core/crypto/hash.ts";
import { parseKeyFor } from "../../core/crypto/verifier-key.ts";
import { verifyCosignature } from "../../core/crypto/cosignature.ts";
import { parseCheckpoint } from "../../core/crypto/checkpoint.ts";
import type { Ledger } from "../ledger.ts";
import type { Witness } from "../generated/client.ts";

export interface WitnessAddress {
  url: string;
  /** Its verifier key. */
  key: string;
}

export interface WitnessStatus {
  key: string;
  name: string;
  /** Absent if the server no longer submits to it. */
  url?: string;
  /** The latest checkpoint that it cosigned, with the cosignature; `time` is by the witness's clock. */
  cosigned?: { checkpoint: string; size: number; time: string };
  /** Why the latest submission failed. `fork` and `conflict` mean that it has seen another history. */
  refusal?: { code: string; message: string; time: string };
}

/** An export sends to the stored address, so whoever can only write to the database must not be able to choose it. */
function sealOf(ledger: Ledger, { url, key }: WitnessAddress): string {
  return toHex(hmacSha256(ledger.keyring.secret(ledger.head.governance.gateKey, "witness"), `${url} ${key}`));
}

/** Makes these the witnesses that are submitted to. Others keep their cosignatures. */
export async function listWitnesses(ledger: Ledger, witnesses: WitnessAddress[]): Promise<void> {
  await ledger.database.query(
    `WITH retired AS (UPDATE witnesses SET url = NULL, seal = NULL, refusal = NULL WHERE key <> ALL($1::text[]))
     INSERT INTO witnesses (key, url, seal) SELECT * FROM unnest($1::text[], $2::text[], $3::text[])
     ON CONFLICT (key) DO UPDATE SET url = excluded.url, seal = excluded.seal`,
    [witnesses.map(({ key }) => key), witnesses.map(({ url }) => url), witnesses.map((one) => sealOf(ledger, one))],
  );
}

export async function storeCosigned(ledger: Ledger, key: string, note: string): Promise<void> {
  await ledger.database.query(
    `INSERT INTO witnesses (key, size, note) VALUES ($1, $2, $3)
     ON CONFLICT (key) DO UPDATE SET size = $2, note = $3, refusal = NULL WHERE witnesses.size <= $2`,
    [key, parseCheckpoint(note).size, note],
  );
}

export async function storeRefusal(ledger: Ledger, key: string, refusal: WitnessStatus["refusal"]): Promise<void> {
  await ledger.database.prisma.witness.updateMany({
    where: { key },
    data: { refusal: JSON.stringify(refusal) ?? null },
  });
}

/** Each witness that is or was submitted to. A stored cosignature is verified again before it is shown. */
export async function witnessStatuses(ledger: Ledger): Promise<WitnessStatus[]> {
  const rows = await ledger.database.prisma.witness.findMany({ orderBy: { key: "asc" } });
  return rows.flatMap((row) => {
    try {
      return [statusOf(ledger, row)];
    } catch {
      // The row was altered. The next cosignature replaces it.
      return [];
    }
  });
}

function statusOf(ledger: Ledger, { key, url, seal, note, refusal }: Witness): WitnessStatus {
  const status: WitnessStatus = { key, name: parseKeyFor("cosignature", key).name };
  if (url !== null && seal === sealOf(ledger, { url, key })) status.url = url;
  if (refusal !== null) status.refusal = JSON.parse(refusal) as WitnessStatus["refusal"];
  if (note !== null) {
    const time = new Date(verifyCosignature(note, key).time * 1000).toISOString();
    status.cosigned = { checkpoint: note, size: parseCheckpoint(note).size, time };
  }
  return status;
}
