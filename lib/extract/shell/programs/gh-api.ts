// What a call of `gh api` does at GitHub.
import { type Argument, exactText } from "../argument.ts";
import { type Call, has, valuesOf } from "../program.ts";

const FIELDS = "-f -F --field --raw-field";
/** Not reviews, which can approve. gh itself fills in `{owner}` and `{repo}`. */
const COMMENTS =
  /^(?:https:\/\/api\.github\.com)?\/?repos\/(?:(?:\.?[\w-][\w.-]*|\{(?:owner|repo)\}|:owner|:repo)\/){2}(pulls|issues)\/(?:\d+\/)?comments(?:\/\d+(?:\/replies)?)?$/;

/** The methods that it may use, with `?` for one that is not known. */
function methodsOf(call: Call): string[] {
  const fields = valuesOf(call, FIELDS);
  const mayOverride = ({ pattern, unknown }: Argument): boolean =>
    /^[^:]*method/i.test(pattern) || (unknown === true && !pattern.includes(":"));
  if (valuesOf(call, "-H --header").some(mayOverride) || fields.some(({ pattern }) => pattern.startsWith("_method")))
    return ["?"];
  const methods = valuesOf(call, "-X --method").map((one: Argument): string => exactText(one)?.toUpperCase() ?? "?");
  if (methods.length > 0) return methods;
  return fields.length > 0 || has(call, "--input") ? ["POST"] : ["GET"];
}

/** `gh pr comment` or `gh issue comment`, for a call that surely only adds or edits a comment. */
export function commentCommand(call: Call): string[] | undefined {
  const kind = call.operands.length === 1 ? COMMENTS.exec(exactText(call.operands[0]) ?? "")?.[1] : undefined;
  if (kind === undefined || !methodsOf(call).every((method) => method === "POST" || method === "PATCH")) return;
  return ["gh", kind === "pulls" ? "pr" : "issue", "comment"];
}

function mayMutate({ pattern, unknown }: Argument): boolean {
  return pattern.startsWith("query=")
    ? unknown === true || /^query=@|\bmutation\b/.test(pattern)
    : !pattern.includes("=");
}

/** May it change something other than a comment? GraphQL uses POST also only to ask. */
export function apiWrites(call: Call): boolean {
  if (methodsOf(call).includes("?")) return true;
  if (exactText(call.operands[0]) === "graphql") return has(call, "--input") || valuesOf(call, FIELDS).some(mayMutate);
  return !commentCommand(call) && !methodsOf(call).every((method) => method === "GET" || method === "HEAD");
}
