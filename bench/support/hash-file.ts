// The baseline for verify: only parse, canonicalise and hash each line, with the same code that verify uses for it.
import { createReadStream } from "node:fs";
import { canonicalJson } from "../../lib/core/crypto/canonical.ts";
import { sha256Hex } from "../../lib/core/crypto/hash.ts";
import { linesOf } from "../../lib/core/verify/lines.ts";

for await (const lines of linesOf(createReadStream(process.argv[2]!))) {
  for (const line of lines) sha256Hex(canonicalJson(JSON.parse(line)));
}
