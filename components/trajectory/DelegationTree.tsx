"use client";
import { OctagonPause } from "lucide-react";
import { useQueryState } from "nuqs";
import type { ReactNode } from "react";
import type { GrantLink } from "@/lib/services/trajectories/link-grants.ts";
import type { TrajectorySummary } from "@/lib/services/trajectories/summarise-trajectory.ts";
import { withQuery } from "../hooks/api.ts";
import { useViewer } from "../hooks/useViewer.ts";
import { GrantFacts, GrantState } from "../step/GrantFacts.tsx";
import { LinkButton } from "../ui/Button.tsx";
import { Card } from "../ui/Card.tsx";
import { classes } from "../ui/classes.ts";
import { formatCount } from "../ui/format.ts";

/** Below this depth the tree no longer moves to the right. */
const DEEPEST_INDENT = 6;

function Branches({ summary, grants }: { summary: TrajectorySummary; grants: GrantLink[] }): ReactNode {
  const [, setStep] = useQueryState("step");
  const canStop = useViewer().can.propose;
  return (
    <ul className="flex flex-col">
      {grants.map((grant) => {
        const children = summary.grants.filter(({ parent }) => parent === grant.id);
        const isOver = grant.lapse && grant.lapse.code !== "used_up";
        const isIndented = grant.depth > 0 && grant.depth <= DEEPEST_INDENT;
        return (
          <li
            key={grant.id}
            className={classes(
              "relative",
              grant.depth > 0 && "pt-2",
              isIndented && "ml-2 border-line-strong pl-3 not-last:border-l",
            )}
          >
            {isIndented && (
              <span className="absolute top-0 left-0 h-6 w-3 rounded-bl-md border-b border-l border-line-strong [li:not(:last-child)>&]:-left-px" />
            )}
            <div className="flex flex-col gap-1.5 rounded-md border px-2.5 py-2">
              <div className="flex items-center justify-between gap-2">
                <button
                  type="button"
                  title="Select the step that made this grant"
                  onClick={() => setStep(grant.id)}
                  className="min-h-6 min-w-0 truncate text-left hover:text-accent"
                >
                  <span className="font-medium">{grant.holder}</span>{" "}
                  <span className="font-mono text-xs text-muted">{grant.id}</span>
                </button>
                <GrantState grant={grant} />
              </div>
              <GrantFacts grant={grant} />
              {canStop && !isOver && (
                <LinkButton
                  size="sm"
                  variant="ghost"
                  icon={OctagonPause}
                  className="-mb-1 -ml-2 self-start"
                  href={withQuery("/agents", { stop: "grant", trajectory: summary.id, grant: grant.id })}
                >
                  Stop this grant
                </LinkButton>
              )}
            </div>
            {children.length > 0 && <Branches summary={summary} grants={children} />}
          </li>
        );
      })}
    </ul>
  );
}

export function DelegationTree({ summary }: { summary: TrajectorySummary }): ReactNode {
  const { grants, totals } = summary;
  const cut = totals.grants > grants.length && `The first ${grants.length} of ${formatCount(totals.grants)} grants.`;
  return (
    <Card flush title="Delegation" description="Each grant as it stands now. Authority only narrows." footer={cut}>
      <div
        role="group"
        aria-label="Grants"
        tabIndex={0}
        className="relative max-h-160 overflow-y-auto p-3 -outline-offset-2"
      >
        {grants.length === 0 ? (
          <p className="text-muted">
            {summary.hidden > 0
              ? "No step that you can see made a grant."
              : "No task was admitted, so nobody holds a grant."}
          </p>
        ) : (
          <Branches summary={summary} grants={grants.filter(({ depth }) => depth === 0)} />
        )}
      </div>
    </Card>
  );
}
