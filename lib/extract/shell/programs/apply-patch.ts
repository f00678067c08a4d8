import { readPatch } from "../../patch.ts";
import { exactText, literal } from "../argument.ts";
import { touch } from "../paths.ts";
import type { Call, Programs } from "../program.ts";

function applyPatch(call: Call): void {
  const { words, stdin, analysis } = call;
  const piped = stdin && "text" in stdin ? stdin.text : undefined;
  const source = words.length === 0 ? piped : exactText(words[0]);
  analysis.findings.spend((source?.length ?? 0) / 8);
  const patch = source === undefined || words.length > 1 ? undefined : readPatch(source);
  if (patch === undefined) return analysis.findings.doubt("unreadable_patch");
  for (const path of patch.writes) touch(call, ["write"], literal(path));
  for (const path of patch.deletes) touch(call, ["delete"], literal(path));
  for (const path of patch.moved) touch(call, ["contents"], literal(path));
  analysis.respelled(patch.text);
}

/** Codex puts this program on the path of its commands. The patch is its one argument, or its input. */
export const APPLY_PATCH: Programs = { "apply_patch applypatch": { lenient: true, then: applyPatch } };
