import type { Argument } from "../argument.ts";
import { type Call, has } from "../program.ts";
import { addGuardedRun } from "../run-entry.ts";
import { remote } from "./git-paths.ts";

/** git moves a tag only under force. A lease spares the commits that others pushed, but a tag moves all the same. */
function mayMoveTag(call: Call): boolean {
  const namesTag = ({ pattern }: Argument): boolean => /^tag$|(?:^|:)(?:refs\/)?tags\//.test(pattern);
  return has(call, "--force-with-lease") && (has(call, "--tags") || call.operands.slice(1).some(namesTag));
}

function isForced(call: Call): boolean {
  const hasPlus = call.operands.some(({ pattern }: Argument): boolean => pattern.startsWith("+"));
  return has(call, "-f --force --mirror") || hasPlus || mayMoveTag(call);
}

/** A rule about `git push --force` or `git push -f` holds however the force is spelled, and wherever it stands. */
export function push(call: Call): void {
  remote("to")(call);
  if (isForced(call)) for (const flag of ["--force", "-f"]) addGuardedRun(["git", "push", flag], call.analysis);
}
