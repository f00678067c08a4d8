import Link from "next/link";
import { useQueryStates } from "nuqs";
import type { ReactNode } from "react";
import type { AgentDetail } from "@/lib/services/agents/read-agent.ts";
import { trajectoryHref } from "../authority/links.ts";
import { TEXT } from "../hooks/url-state.tsx";
import { useViewer } from "../hooks/useViewer.ts";
import { Button } from "../ui/Button.tsx";
import { Card } from "../ui/Card.tsx";
import { plural } from "../ui/format.ts";
import { ScopeView } from "../ui/ScopeView.tsx";
import { Time } from "../ui/Time.tsx";

export function Grants({ live: { grants, isPartial } }: Pick<AgentDetail, "live">): ReactNode {
  const { can } = useViewer();
  const [, setStop] = useQueryStates({ stop: TEXT, trajectory: TEXT, grant: TEXT });
  return (
    <Card
      flush
      title="Live grants"
      description="What it could act under right now. Stopping a grant also stops all that was delegated from it."
      footer={
        isPartial &&
        "Only the newest unfinished trajectories were looked at. Stopping the agent reaches all of its grants."
      }
    >
      {grants.length === 0 && (
        <p className="px-4 py-6 text-center text-muted">No live grant{isPartial && " was found"}.</p>
      )}
      <ul>
        {grants.map(({ trajectory, id, from, scope, expires, usesLeft, isObserved }) => (
          <li
            key={`${trajectory} ${id}`}
            className="flex flex-wrap items-start gap-x-6 gap-y-2 border-b px-4 py-3 last:border-b-0"
          >
            <div className="min-w-0 flex-1 basis-56">
              <Link href={trajectoryHref(trajectory, id)} prefetch={false} className="link wrap-anywhere">
                {trajectory} / {id}
              </Link>
              <div className="text-xs text-muted">
                {from === undefined ? "The task's own" : `From ${from}`} ·{" "}
                {expires ? (
                  <>
                    until <Time value={expires} format="minute" />
                  </>
                ) : (
                  "no expiry"
                )}
                {usesLeft !== undefined && ` · ${plural(usesLeft, "use")} left`}
                {isObserved && " · only observed"}
              </div>
            </div>
            <div className="min-w-0 flex-1 basis-56">
              <ScopeView scope={scope} empty={scope ? "Nothing" : "Inherits its scope"} />
            </div>
            {/* The dialog belongs to the page, because this row is gone once the grant is stopped. */}
            {can.propose && (
              <Button variant="danger" size="sm" onClick={() => setStop({ stop: "grant", trajectory, grant: id })}>
                Stop this grant
              </Button>
            )}
          </li>
        ))}
      </ul>
    </Card>
  );
}
