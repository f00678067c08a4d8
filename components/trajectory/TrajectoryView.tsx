"use client";
import { useQueryClient } from "@tanstack/react-query";
import { ListFilter } from "lucide-react";
import { useRouter } from "next/navigation";
import { useQueryState, useQueryStates } from "nuqs";
import { type ReactNode, useEffect, useMemo } from "react";
import type { Opening } from "@/lib/services/trajectories/open-trajectory.ts";
import { textParams } from "../hooks/url-state.tsx";
import { useApi } from "../hooks/useApi.ts";
import { useKeys } from "../hooks/useKeys.ts";
import { EmptyState } from "../ui/EmptyState.tsx";
import { QueryState } from "../ui/QueryState.tsx";
import { Skeleton } from "../ui/Skeleton.tsx";
import { ChainStatus } from "./ChainStatus.tsx";
import { DelegationTree } from "./DelegationTree.tsx";
import { DetailPane } from "./DetailPane.tsx";
import { FilterBar } from "./FilterBar.tsx";
import { FILTER_NAMES, filtersIn, firstOfNote, neighbour, passing } from "./filters.ts";
import { Handoffs } from "./Handoffs.tsx";
import { titleOf } from "./lifeline-looks.ts";
import { Lifelines } from "./Lifelines.tsx";
import { ListFooter } from "./ListFooter.tsx";
import { StepList } from "./StepList.tsx";
import { TrajectoryHeader } from "./TrajectoryHeader.tsx";
import { useRows } from "./useRows.ts";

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
    () => passing(rows, filters, summary?.lifelines.find(({ key }) => key === filters.constraint)?.marker),
    [rows, filters, summary],
  );
  const agents = useMemo(() => [...new Set(rows.map(({ agent }) => agent))], [rows]);
  const wanted = step ?? firstOfNote(opening.rows)?.id;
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
    Enter: row && ((): void => void setStep(step).then(() => router.push(`/steps/${row.index}`))),
  });

  const isHandoff = row?.faded !== undefined || summary?.hops.some(({ index }) => index === row?.index);
  return (
    <>
      <TrajectoryHeader id={id} goal={summary?.goal ?? opening.goal} summary={summary} onSelect={select} />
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
          {row ? (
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
