import { canonicalJson } from "../crypto/canonical.ts";
import { isJsonObject, type Json, type JsonObject, own } from "../records/json.ts";
import { type Policy, ratificationOf } from "../records/policy.ts";
import { onlyMember } from "./added-key.ts";

/** Does one entry of a patch only follow from `leaver` going? */
function follows(policy: Policy, leaver: string, [section, id, entry]: [string, string, Json]): boolean {
  const without = (ids: readonly string[] | "everyone" = []): string[] | undefined =>
    ids !== "everyone" && ids.includes(leaver) ? ids.filter((other) => other !== leaver) : undefined;
  const isWritten = (value: Json): boolean => canonicalJson(entry) === canonicalJson(value);
  switch (section) {
    case "people":
      return id === leaver && entry === null;
    case "ratification": {
      const left = Object.entries(policy.authorities!).filter(([other, { keys }]) => other !== leaver && keys.length);
      return id === "selfApproval" && entry === true && left.length === ratificationOf(policy).quorum;
    }
    case "agents":
      return own(policy.agents, id)?.owner === leaver && onlyMember(entry, "owner") !== undefined;
    case "rules": {
      const [rest, written] = [without(own(policy.rules, id)?.approvers), onlyMember(entry, "approvers")];
      if (!rest || !Array.isArray(written)) return false;
      return written.length <= rest.length + 1 && rest.every((other, at) => other === written[at]);
    }
    case "enrolment": {
      const who = without(own(policy.enrolment, id)?.who);
      return who !== undefined && isWritten(who.length > 0 ? { who } : null);
    }
    default:
      return false;
  }
}

/**
 * Does a patch remove one authority, and otherwise only fill or clear their places? Its proposer may vote, so that
 * somebody who has left cannot lock the others out. The same voters could already replace the leaver's key.
 */
export function onlyRemovesAuthority(policy: Policy, { authorities, ...rest }: JsonObject): boolean {
  const [leaver = ""] = Object.keys(authorities ?? {});
  if (onlyMember(authorities, leaver) !== null || !own(policy.authorities, leaver)) return false;
  return Object.entries(rest).every(
    ([section, entries]) =>
      isJsonObject(entries) && Object.entries(entries).every((entry) => follows(policy, leaver, [section, ...entry])),
  );
}
