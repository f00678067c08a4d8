import type { Argument } from "../argument.ts";
import { type Call, has, type Program } from "../program.ts";

/** git moves a tag only under force. A lease spares the commits that others pushed, but a tag moves all the same. */
function mayMoveTag(call: Call): boolean {
  const namesTag = ({ pattern }: Argument): boolean => /^tag$|(?:^|:)(?:refs\/)?tags\//.test(pattern);
  return has(call, "--force-with-lease") && (has(call, "--tags") || call.operands.slice(1).some(namesTag));
}

function isForced(call: Call): boolean {
  const hasPlus = call.operands.some(({ pattern }: Argument): boolean => pattern.startsWith("+"));
  return has(call, "-f --force --mirror") || hasPlus || mayMoveTag(call);
}

function deletesRef(call: Call): boolean {
  const isEmptySource = ({ pattern, unknown }: Argument): boolean => /^\+?:./s.test(unknown ? `${pattern}?` : pattern);
  return has(call, "-d --delete --prune --mirror") || call.operands.some(isEmptySource);
}

export const PUSH_FORMS: Program["forms"] = {
  "git push --force": isForced,
  "git push -f": isForced,
  "git push --force-with-lease": (call: Call): boolean => has(call, "--force-with-lease"),
  "git push --delete": deletesRef,
  "git push -d": deletesRef,
};
