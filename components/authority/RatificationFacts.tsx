import type { ReactNode } from "react";
import type { Ratification } from "@/lib/core/records/policy.ts";
import { Badge } from "../ui/Badge.tsx";
import { DefinitionList } from "../ui/DefinitionList.tsx";
import { plural } from "../ui/format.ts";

export function RatificationFacts({
  ratification,
  authorities,
}: {
  ratification: Ratification;
  authorities: number;
}): ReactNode {
  const { quorum, exceptionQuorum, expires, selfApproval } = ratification;
  const among = `of ${plural(authorities, "authority", "authorities")}`;
  const consequence = selfApproval
    ? `Whoever proposes a motion may approve it, and so may the owner of a proposing agent.${quorum === 1 ? " One person alone can change any rule." : ""}`
    : "Neither a proposer nor a proposing agent's owner counts, except on an exception, a stop, or a person's change to the authorities alone.";
  return (
    <DefinitionList
      items={[
        { term: "A change needs", value: `${quorum} ${among}` },
        {
          term: "An exception needs",
          value: `${plural(exceptionQuorum, "authority or approver", "authorities or approvers")}, unless its rule says otherwise`,
        },
        { term: "A stop", value: `Suspends at the first signature, and revokes at ${quorum}` },
        { term: "A motion expires after", value: expires },
        {
          term: "Self-approval",
          value: (
            <>
              <Badge tone={selfApproval ? "warning" : "neutral"}>{selfApproval ? "On" : "Off"}</Badge>{" "}
              <span className="text-muted">{consequence}</span>
            </>
          ),
        },
      ]}
    />
  );
}
