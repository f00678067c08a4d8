"use client";
import Link from "next/link";
import type { ReactNode } from "react";
import type { StepRow } from "@/lib/services/review/view-steps.ts";
import { AgentText } from "../ui/AgentText.tsx";
import { DriftIcon } from "../ui/DriftBadge.tsx";
import { PageHeader } from "../ui/PageHeader.tsx";
import { Time } from "../ui/Time.tsx";
import { VerdictBadge } from "../ui/VerdictBadge.tsx";
import { FilterBar, useFilters } from "./FilterBar.tsx";
import { STEP_FILTERS } from "./filters.ts";
import { LiveList } from "./LiveList.tsx";
import { NoMatch, NothingYet } from "./NothingYet.tsx";
import { StepAction } from "./StepAction.tsx";
import { useListing } from "./useListing.ts";
import { HEADING, ROW } from "./WindowedList.tsx";

const COLUMNS =
  "grid grid-cols-[auto_minmax(0,1fr)] gap-x-4 gap-y-1 px-4 @4xl:grid-cols-[11.5rem_minmax(0,1fr)_3.5rem_10rem_13rem]";

function hrefOf({ index }: StepRow): string {
  return `/steps/${index}`;
}

function StepLine({ step, isSelected }: { step: StepRow; isSelected: boolean }): ReactNode {
  return (
    <Link
      href={hrefOf(step)}
      prefetch={false}
      aria-current={isSelected}
      className={`${COLUMNS} ${ROW} items-center py-1.5 @max-4xl:py-2.5`}
    >
      <span className="flex @max-4xl:row-start-2">
        <VerdictBadge verdict={step.verdict} enforced={step.enforced} compact />
      </span>
      <span className="min-w-0 @max-4xl:col-span-2 @max-4xl:row-start-1">
        <StepAction step={step} />
        {step.reason && <AgentText inline text={step.reason} className="text-xs text-muted" />}
      </span>
      <span className="flex gap-1 @max-4xl:hidden">
        {step.drift.map((mode) => (
          <DriftIcon key={mode} mode={mode} className="size-3.5" />
        ))}
      </span>
      <span className="flex min-w-0 justify-between gap-x-3 @4xl:contents">
        <span className="min-w-0">
          <span className="block truncate">{step.agent}</span>
          <span className="block truncate text-xs text-muted @max-4xl:hidden">{step.trajectory}</span>
        </span>
        <span className="text-right text-xs/5 text-muted">
          <Time value={step.time} className="@max-4xl:hidden" />
          <Time value={step.time} format="relative" className="@4xl:hidden" />
          <span className="block text-xs tabular-nums @max-4xl:hidden">#{step.index}</span>
        </span>
      </span>
    </Link>
  );
}

export function StepsScreen(): ReactNode {
  const [active] = useFilters(STEP_FILTERS);
  const listing = useListing("/api/dashboard/steps", active);
  const heading = (
    <div aria-hidden className={`${COLUMNS} ${HEADING}`}>
      <span>Verdict</span>
      <span>Action</span>
      <span>Drift</span>
      <span>Agent and trajectory</span>
      <span className="text-right">Recorded</span>
    </div>
  );
  return (
    <>
      <PageHeader title="Steps" description="Every action that the ledger holds, newest first." />
      <FilterBar filters={STEP_FILTERS} placeholder="Id, hash, path or host" />
      <LiveList
        key={JSON.stringify(active)}
        listing={listing}
        noun={{ one: "step", many: "steps" }}
        hrefOf={hrefOf}
        heading={heading}
        empty={<NothingYet what="steps" />}
        unmatched={<NoMatch what="steps" clearHref="/steps" />}
      >
        {(step, isSelected) => <StepLine step={step} isSelected={isSelected} />}
      </LiveList>
    </>
  );
}
