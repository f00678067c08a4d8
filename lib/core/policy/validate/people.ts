import { isPublicKey, keyIdentity } from "../../crypto/keys.ts";
import { ratificationOf, type Authority, type Policy } from "../../records/policy.ts";
import { describePath, problemAt, type Path, type Problem } from "./problem.ts";

function* credentialsOf(policy: Policy): Generator<[Path, string]> {
  for (const [id, { keys }] of Object.entries(policy.authorities ?? {})) {
    for (const [at, key] of keys.entries()) yield [["authorities", id, "keys", at], key];
  }
  for (const [id, agent] of Object.entries(policy.agents ?? {})) {
    for (const field of ["keys", "tokens"] as const) {
      for (const [at, credential] of (agent[field] ?? []).entries()) yield [["agents", id, field, at], credential];
    }
  }
  if (policy.gate?.key !== undefined) yield [["gate", "key"], policy.gate.key];
}

/** One key under two names would be two votes, or an agent that can vote. */
export function credentialProblems(policy: Policy): Problem[] {
  const problems: Problem[] = [];
  const firstSeen = new Map<string, Path>();
  for (const [path, credential] of credentialsOf(policy)) {
    const kind = path[2] === "tokens" ? "token" : "key";
    if (kind === "key" && !isPublicKey(credential)) problems.push({ path, message: "is not a usable public key" });
    const identity = kind === "key" ? keyIdentity(credential) : credential;
    const first = firstSeen.get(identity);
    if (first === undefined) firstSeen.set(identity, path);
    else problems.push({ path, message: `this ${kind} is listed twice; it is also at ${describePath(first)}` });
  }
  return problems;
}

export function quorumProblems(policy: Policy, needsAuthorities: boolean): Problem[] {
  const authorities = Object.values(policy.authorities ?? {});
  if (authorities.length === 0) {
    return problemAt(
      ["authorities"],
      needsAuthorities && "the policy needs authorities, or nobody could ever change it",
    );
  }
  const { quorum, exceptionQuorum, selfApproval } = ratificationOf(policy);
  const voters = authorities.filter(({ keys }: Authority): boolean => keys.length > 0).length;
  const have = voters === 1 ? "1 authority has a key" : `${voters} authorities have a key`;
  const placeOf = (field: "quorum" | "exceptionQuorum"): Path =>
    policy.ratification?.[field] === undefined ? ["authorities"] : ["ratification", field];
  const lacksProposer = quorum === voters && !selfApproval;
  return [
    ...problemAt(placeOf("quorum"), quorum > voters && `a quorum of ${quorum} cannot be met: only ${have}`),
    ...problemAt(
      placeOf("quorum"),
      lacksProposer &&
        `a quorum of ${quorum} cannot be met without the proposer: only ${have}; add an authority or set selfApproval`,
    ),
    ...problemAt(
      placeOf("exceptionQuorum"),
      exceptionQuorum > voters && `an exceptionQuorum of ${exceptionQuorum} cannot be met: only ${have}`,
    ),
  ];
}
