import type { ReactNode } from "react";
import type { MotionView } from "@/lib/services/motions/view-motion.ts";
import { dueSentence, holdCoverage, obstacleSentences } from "@/lib/services/retention/words.ts";
import { AgentText } from "../ui/AgentText.tsx";
import { LinkButton } from "../ui/Button.tsx";
import { Notice } from "../ui/Notice.tsx";
import { Time } from "../ui/Time.tsx";

/** What voters must know of retention and holds before they vote. */
export function RetentionNotices({
  view: { motion, obstacles, erasesAtOnce, holds = [] },
}: {
  view: MotionView;
}): ReactNode {
  const holdLines = holds.map(({ id, target, name, time, reason }) => (
    <div key={id} className="mt-1">
      <bdi>{name}</bdi> placed hold {id} on {holdCoverage(target)}, <Time value={time} format="relative" />.
      {reason && <AgentText text={reason} className="text-ink" />}
    </div>
  ));
  const action = (
    <LinkButton size="sm" href={holds[0] ? `/retention#${holds[0].id}` : "/retention"}>
      {holds[0] ? `Open hold ${holds[0].id}` : "Open Retention"}
    </LinkButton>
  );
  return (
    <>
      {obstacles ? (
        <Notice tone="warning" title="It cannot be ratified now" action={action}>
          {obstacleSentences(obstacles).join(" ")} Only the deciding vote has to wait.
          {holdLines}
        </Notice>
      ) : (
        holds.length > 0 && (
          <Notice
            title={motion.status === "ratified" ? "The hold that it released" : "The hold that it would release"}
            action={action}
          >
            {holdLines}
          </Notice>
        )
      )}
      {erasesAtOnce && <Notice tone={erasesAtOnce.count > 0 ? "warning" : "info"} title={dueSentence(erasesAtOnce)} />}
    </>
  );
}
