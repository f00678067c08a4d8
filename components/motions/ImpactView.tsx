"use client";
import { ArrowRight, LoaderCircle } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { ImpactAnswer } from "@/lib/services/motions/preview-impact.ts";
import type { ChangedSteps, Impact } from "@/lib/services/motions/survey-impact.ts";
import { Button } from "../ui/Button.tsx";
import { Card } from "../ui/Card.tsx";
import { formatCount, plural } from "../ui/format.ts";
import { Notice } from "../ui/Notice.tsx";
import { Skeleton } from "../ui/Skeleton.tsx";
import { VerdictBadge } from "../ui/VerdictBadge.tsx";
import { StepRow } from "./StepRow.tsx";

const FIRST_SHOWN = 3;

export function isUnfinished(impact: ImpactAnswer | undefined): boolean {
  return impact?.isDone === false;
}

function countOrNone({ count }: ChangedSteps, noun: string): string {
  return count === 0 ? `no ${noun}` : plural(count, noun);
}

function coverageOf({ covered, total, erased, unjudged, isDone }: Impact): string {
  const share = `${formatCount(covered)} of ${plural(total, "recorded step")}`;
  if (!isDone) return `Judged ${share} so far.`;
  const which = covered + unjudged < total ? ": those of the cited and the most recent trajectories" : "";
  return `Covered ${share}${which}.${erased > 0 ? ` ${formatCount(erased)} had no content left to read again.` : ""}`;
}

export function ImpactView({ impact, error }: { impact: ImpactAnswer | undefined; error: Error | null }): ReactNode {
  const title = "Impact on past steps";
  if (error || !impact) {
    return (
      <Card title={title}>
        {error && <Notice tone="warning">{error.message}</Notice>}
        {!error && impact === undefined && <Skeleton />}
        {!error && impact === null && <p className="text-muted">It changes nothing that a verdict depends on.</p>}
      </Card>
    );
  }
  const { admits, blocks, other, unjudged, isDone } = impact;
  const spinner = !isDone && (
    <LoaderCircle data-loading role="img" aria-label="Working" className="size-4 animate-spin text-muted" />
  );
  return (
    <Card
      flush
      title={title}
      description={coverageOf(impact)}
      actions={spinner}
      footer="Each step is judged with and without the change, in its history as it really was."
    >
      <div className="divide-y">
        <Group group={admits} heading={`Would admit ${countOrNone(admits, "blocked or escalated step")}`} />
        <Group group={blocks} heading={`Would block or escalate ${countOrNone(blocks, "admitted step")}`} />
        {other.count > 0 && (
          <Group group={other} heading={`Would give ${plural(other.count, "other step")} another verdict`} />
        )}
        {unjudged > 0 && (
          <div className="px-4 py-2">
            <h3 className="font-medium">{plural(unjudged, "step")} could not be judged</h3>
            <p className="text-xs text-muted">
              The change asks about values that are labelled or erased there, and a preview never reads those. Any of
              these verdicts might change.
            </p>
          </div>
        )}
      </div>
    </Card>
  );
}

function Group({ group: { count, steps }, heading }: { group: ChangedSteps; heading: string }): ReactNode {
  const [isWhole, setWhole] = useState(false);
  return (
    <div>
      <h3 className={`px-4 py-2 ${count === 0 ? "text-muted" : "border-b bg-subtle font-medium"}`}>{heading}</h3>
      {count > 0 && (
        <ul className="divide-y">
          {steps.slice(0, isWhole ? undefined : FIRST_SHOWN).map((step) => (
            <StepRow
              key={step.index}
              step={step}
              note={step.why}
              verdicts={
                <>
                  <VerdictBadge verdict={step.from} />
                  <ArrowRight role="img" aria-label="becomes" className="size-3 text-faint" />
                  <VerdictBadge verdict={step.to} />
                </>
              }
            />
          ))}
        </ul>
      )}
      {steps.length > FIRST_SHOWN && (
        <div className="border-t px-2 py-1">
          <Button variant="ghost" size="sm" aria-expanded={isWhole} onClick={() => setWhole(!isWhole)}>
            {isWhole ? "Show fewer" : `Show ${steps.length < count ? "the first" : "all"} ${steps.length}`}
          </Button>
        </div>
      )}
    </div>
  );
}
