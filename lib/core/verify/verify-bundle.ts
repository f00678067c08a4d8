import { type Bytes, linesOf } from "./lines.ts";
import type { RecordOptions } from "./records.ts";
import type { Trust, Verification } from "./result.ts";
import { Verifier } from "./verifier.ts";

/** Verifies a file as it was saved, in one pass. */
export async function verifyBundle(bytes: Bytes, trust: Trust, options: RecordOptions = {}): Promise<Verification> {
  const verifier = new Verifier(trust, options);
  for await (const lines of linesOf(bytes)) for (const line of lines) verifier.line(line);
  return verifier.finish();
}
