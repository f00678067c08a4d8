"use client";
import { useQueryClient } from "@tanstack/react-query";
import { ArrowRight, EyeOff, ListFilter } from "lucide-react";
import Link from "next/link";
import { useRouter } from "next/navigation";
import { useQueryState, useQueryStates } from "nuqs";
import { type ReactNode, useEffect, useMemo } from "react";
import type { StepBrief } from "@/lib/services/steps/summarise-step.ts";
import type { StepRow } from "@/lib/services/trajectories/list-rows.ts";
import type { Opening } from "@/lib/services/trajectories/open-trajectory.ts";
import { textParams } from "../hooks/url-state.tsx";
import { useApi } from "../hooks/useApi.ts";
import { useKeys } from "../hooks/useKeys.ts";
import { KeepingNotices } from "../retention/Keeping.tsx";
import { ACTION_LOOKS } from "../step/action-looks.ts";
import { CheckStrip } from "../step/Checks.tsx";
import { EffectView } from "../step/EffectView.tsx";
import { HandoffScores } from "../step/HandoffScores.tsx";
import { StepContent } from "../step/StepContent.tsx";
import { AgentText } from "../ui/AgentText.tsx";
import { Button, LinkButton } from "../ui/Button.tsx";
import { DriftBadge } from "../ui/DriftBadge.tsx";
import { EmptyState } from "../ui/EmptyState.tsx";
import { formatCount, plural } from "../ui/format.ts";
import { Kbd } from "../ui/Kbd.tsx";
import { QueryState } from "../ui/QueryState.tsx";
import { Skeleton } from "../ui/Skeleton.tsx";
import { Time } from "../ui/Time.tsx";
import { VerdictBadge } from "../ui/VerdictBadge.tsx";
import { ChainStatus } from "./ChainStatus.tsx";
import { DelegationTree } from "./DelegationTree.tsx";
import { FilterBar } from "./FilterBar.tsx";
import { defaultSelection, FILTER_NAMES, filtersIn, matchingPositions, neighbour } from "./filters.ts";
import { Handoffs } from "./Handoffs.tsx";
import { titleOf } from "./lifeline-looks.ts";
import { Lifelines } from "./Lifelines.tsx";
import { StepList } from "./StepList.tsx";
import { TrajectoryHeader } from "./TrajectoryHeader.tsx";
import { useRows } from "./useRows.ts";

interface FooterProps {
  loaded: number;
  shown: number;
  isLoading: boolean;
  isFiltered: boolean;
  /** The constraint that the list is filtered by. */
  constraint: string | undefined;
  onClear: () => void;
}

function ListFooter({ loaded, shown, isLoading, isFiltered, constraint, onClear }: FooterProps): ReactNode {
  return (
    <div className="mt-auto flex min-h-9 items-center gap-2 border-t bg-subtle px-3 text-xs text-muted">
      <span role="status" className="min-w-0 tabular-nums">
        {plural(shown, "step")}
        {constraint && ` for ${constraint}`}
        {isFiltered && `, ${formatCount(loaded - shown)} hidden by filters`}
        {isLoading && " so far…"}
      </span>
      {isFiltered && (
        <Button variant="ghost" size="sm" onClick={onClear}>
          Clear filters
        </Button>
      )}
      <span className="ml-auto flex shrink-0 items-center gap-1 max-sm:hidden">
        <Kbd>j</Kbd> <Kbd>k</Kbd> move <span className="w-1" /> <Kbd>Enter</Kbd> opens
      </span>
    </div>
  );
}

function Part({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <div className="flex flex-col gap-2">
      <h3 className="text-xs font-medium text-muted">{title}</h3>
      {children}
    </div>
  );
}

function Details({ brief: { record, reason, checks, content } }: { brief: StepBrief }): ReactNode {
  return (
    <div className="flex flex-col gap-4 p-4">
      <AgentText text={reason} className="text-base" />
      <CheckStrip checks={checks} />
      {record.motion && (
        <Link href={`/requests/${record.motion}`} className="link self-start">
          It opened request {record.motion}
        </Link>
      )}
      <Part title="Content">
        <StepContent step={record} content={content} />
      </Part>
      {record.handoff && (
        <Part title="Handoff">
          <HandoffScores score={record.handoff} />
          <a href="#handoffs" className="link self-start text-xs">
            Compare it with the task
          </a>
        </Part>
      )}
      <Part title="Effect">
        <EffectView effect={record.effect} />
      </Part>
    </div>
  );
}

/** The selected step. Its content is asked for only now. */
function DetailPane({ row, position }: { row: StepRow; position: number }): ReactNode {
  const brief = useApi("/api/dashboard/steps/[index]", { params: { index: row.index } });
  return (
    <>
      <div className="flex flex-col gap-1.5 border-b px-4 py-3">
        <div className="flex items-center justify-between gap-3">
          <h2 className="min-w-0 truncate font-semibold">
            <span className="font-normal text-muted tabular-nums">{formatCount(position + 1)}</span>{" "}
            {ACTION_LOOKS[row.type].label} by {row.agent}
          </h2>
          <LinkButton size="sm" href={`/steps/${row.index}`} icon={ArrowRight} className="flex-row-reverse">
            Why, in full
          </LinkButton>
        </div>
        <div className="flex flex-wrap items-center gap-1.5 text-xs text-muted">
          <VerdictBadge verdict={row.verdict} enforced={row.enforced} />
          {row.drift?.map((mode) => (
            <DriftBadge key={mode} mode={mode} />
          ))}
          <Time value={row.time} format="clock" />
          <span className="max-w-full truncate font-mono">{row.id}</span>
        </div>
      </div>
      <div
        role="group"
        aria-label="Details"
        tabIndex={0}
        className="relative min-h-0 flex-1 overflow-y-auto -outline-offset-2"
      >
        <QueryState query={brief}>{(data) => <Details brief={data} />}</QueryState>
      </div>
    </>
  );
}

const COLUMNS = "grid grid-cols-1 gap-4 xl:grid-cols-[minmax(0,1fr)_clamp(23rem,33%,32rem)]";
const PANE = "flex min-h-0 min-w-0 flex-col overflow-clip rounded-lg border bg-surface shadow-card";

export function TrajectoryView({ opening }: { opening: Opening }): ReactNode {
  const { id } = opening;
  const [router, queries] = [useRouter(), useQueryClient()];
  const [step, setStep] = useQueryState("step");
  const [params, setParams] = useQueryStates(textParams(FILTER_NAMES));
  const { rows, hasMore } = useRows(opening).data;
  const summaryQuery = useApi("/api/dashboard/trajectories/[id]/summary", { params: { id }, live: true });
  const summary = summaryQuery.data;
  const isErased = summary?.status === "erased";
  useEffect(() => {
    if (isErased) void queries.invalidateQueries();
  }, [isErased, queries]);

  const filters = useMemo(() => filtersIn(new URLSearchParams(params)), [params]);
  const chosen = summary?.lifelines.find(({ key }) => key === filters.constraint);
  const shown = useMemo(
    () => matchingPositions(rows, filters, summary?.lifelines.find(({ key }) => key === filters.constraint)?.marker),
    [rows, filters, summary],
  );
  const agents = useMemo(() => [...new Set(rows.flatMap(({ agent, isHidden }) => (isHidden ? [] : agent)))], [rows]);
  const wanted = step ?? (defaultSelection(opening.rows) ?? rows.find(({ isHidden }) => !isHidden))?.id;
  const selected = rows.findIndex((row) => row.id === wanted);
  const row = rows[selected];

  function select(position: number | undefined): void {
    const chosenRow = rows[position ?? -1];
    if (chosenRow) void setStep(chosenRow.id);
  }
  useKeys({
    j: () => select(neighbour(shown, selected, 1)),
    k: () => select(neighbour(shown, selected, -1)),
    // The selection is written to the address first: written later, it would cancel the navigation.
    Enter:
      row && !row.isHidden ? (): void => void setStep(step).then(() => router.push(`/steps/${row.index}`)) : undefined,
  });

  const isHandoff = row?.faded !== undefined || summary?.hops.some(({ index }) => index === row?.index);
  return (
    <>
      <TrajectoryHeader id={id} heading={summary ?? opening} summary={summary} onSelect={select} />
      <KeepingNotices on="trajectory" id={id} />
      <div className={`${COLUMNS} xl:h-[clamp(28rem,calc(100dvh-22rem),52rem)]`}>
        <section aria-label="Swimlanes" className={PANE}>
          <FilterBar filters={filters} agents={agents} />
          {shown.length > 0 ? (
            <StepList id={id} rows={rows} shown={shown} selected={selected} summary={summary} onSelect={select} />
          ) : (
            <EmptyState icon={ListFilter} title="No step matches">
              Clear the filters to see them all.
            </EmptyState>
          )}
          <ListFooter
            loaded={rows.length}
            shown={shown.length}
            isLoading={hasMore}
            isFiltered={Object.keys(filters).length > 0}
            constraint={chosen ? titleOf(chosen) : filters.constraint}
            onClear={() => setParams(null)}
          />
        </section>
        <section aria-label="Selected step" className={PANE}>
          {row?.isHidden ? (
            <EmptyState icon={EyeOff} title="You cannot see this step">
              It is outside what the policy lets you see. Somebody with wider access can open it.
            </EmptyState>
          ) : row ? (
            <DetailPane key={row.index} row={row} position={selected} />
          ) : hasMore ? (
            <Skeleton />
          ) : (
            <EmptyState title="This trajectory has no such step">Choose one from the list.</EmptyState>
          )}
        </section>
      </div>
      <QueryState query={summaryQuery}>
        {(data) => (
          <div className={`${COLUMNS} items-start *:flex *:min-w-0 *:flex-col *:gap-4`}>
            <div>
              <Lifelines summary={data} selected={selected} chosen={filters.constraint} onSelect={select} />
              <Handoffs summary={data} selected={isHandoff ? row?.index : undefined} onSelect={select} />
            </div>
            <div>
              <DelegationTree summary={data} />
              <ChainStatus chain={data.chain} />
            </div>
          </div>
        )}
      </QueryState>
    </>
  );
}
