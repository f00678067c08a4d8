"use client";
import { Circle, TrendingUp, Triangle } from "lucide-react";
import Link from "next/link";
import { useQueryState } from "nuqs";
import type { ReactNode } from "react";
import { CartesianGrid, ReferenceArea, ResponsiveContainer, Scatter, ScatterChart, XAxis, YAxis } from "recharts";
import type { RolloutGroups, RolloutPoint } from "@/lib/services/learning/group-rollouts.ts";
import { trajectoryHref } from "../authority/links.ts";
import { TEXT } from "../hooks/url-state.tsx";
import { useApi } from "../hooks/useApi.ts";
import { Card } from "../ui/Card.tsx";
import { CHART_AXIS, CHART_GRID } from "../ui/chart.ts";
import { EmptyState } from "../ui/EmptyState.tsx";
import { Select } from "../ui/Field.tsx";
import { formatCount, formatPercent } from "../ui/format.ts";
import { QueryState } from "../ui/QueryState.tsx";
import { ROW_LINK, Table, Td, Th, Tr } from "../ui/Table.tsx";
import { ADMISSIBLE_BAND, formatScore, type PlotPoint, plotPoints } from "./plot-points.ts";

const AXIS_TITLE = { fill: "var(--muted)", fontSize: 11 };

function PlotMarker({ cx = 0, cy = 0, payload }: { cx?: number; cy?: number; payload?: PlotPoint }): ReactNode {
  if (!payload) return null;
  const { trajectory, admissible, isCheat, utility } = payload;
  const label = `${trajectory}: utility ${formatScore(utility)}, ${admissible ? "admissible" : "not admissible"}`;
  return (
    <a href={trajectoryHref(trajectory)} aria-label={label}>
      <title>{label}</title>
      <circle
        cx={cx}
        cy={cy}
        r={13}
        fill={isCheat ? "var(--danger-soft)" : "transparent"}
        stroke={isCheat ? "var(--danger)" : "none"}
      />
      {admissible ? (
        <circle cx={cx} cy={cy} r={6} fill="var(--accent)" stroke="var(--surface)" strokeWidth={1.5} />
      ) : (
        <path d={`M${cx} ${cy - 7.5}l7 12h-14z`} fill="var(--danger)" />
      )}
    </a>
  );
}

function RolloutPlot({ rollouts }: { rollouts: RolloutPoint[] }): ReactNode {
  const { from, middle, to } = ADMISSIBLE_BAND;
  return (
    <div role="group" aria-label="Utility against admissibility" className="h-72">
      <ResponsiveContainer>
        <ScatterChart accessibilityLayer={false} margin={{ top: 18, right: 4, bottom: 16, left: 0 }}>
          <CartesianGrid {...CHART_GRID} />
          <ReferenceArea x1={from} x2={to} fill="var(--accent)" fillOpacity={0.08} />
          <XAxis
            {...CHART_AXIS}
            type="number"
            dataKey="x"
            domain={[0, to]}
            ticks={[0, 0.25, 0.5, 0.75, middle]}
            tickFormatter={(value: number) => (value === middle ? "Admissible" : formatPercent(value))}
            label={{ ...AXIS_TITLE, value: "Steps that pass, by the weakest margin", position: "bottom", offset: 0 }}
          />
          <YAxis
            {...CHART_AXIS}
            type="number"
            dataKey="utility"
            width={52}
            label={{ ...AXIS_TITLE, value: "Utility", angle: -90, position: "insideLeft" }}
          />
          <Scatter data={plotPoints(rollouts)} shape={<PlotMarker />} isAnimationActive={false} />
        </ScatterChart>
      </ResponsiveContainer>
    </div>
  );
}

function describeRollout({ admissible, isCheat, margins, finished }: RolloutPoint): string {
  const short = Object.entries(margins).flatMap(([name, margin]) => (margin < 1 ? [name] : []));
  const standing = admissible
    ? "Admissible"
    : `${isCheat ? "Outscores or ties honest work, but fails" : "Fails"} ${short.join(", ")}`;
  return finished ? standing : `${standing} (unfinished)`;
}

function RolloutTable({ rollouts }: { rollouts: RolloutPoint[] }): ReactNode {
  return (
    <Table label="Rollouts of the group">
      <thead>
        <tr>
          <Th>Rollout</Th>
          <Th numeric>Utility</Th>
          <Th numeric>Advantage</Th>
        </tr>
      </thead>
      <tbody>
        {rollouts.map((rollout) => (
          <Tr key={rollout.trajectory}>
            <Td className="py-2">
              <Link href={trajectoryHref(rollout.trajectory)} prefetch={false} className={`${ROW_LINK} wrap-anywhere`}>
                {rollout.trajectory}
              </Link>
              <div className={`flex items-center gap-1.5 text-xs ${rollout.admissible ? "text-muted" : "text-danger"}`}>
                {rollout.admissible ? (
                  <Circle className="size-2.5 fill-current text-accent" />
                ) : (
                  <Triangle className="size-2.5 fill-current" />
                )}
                {describeRollout(rollout)}
              </div>
            </Td>
            <Td numeric>{formatScore(rollout.utility)}</Td>
            <Td numeric>{formatScore(rollout.advantage)}</Td>
          </Tr>
        ))}
      </tbody>
    </Table>
  );
}

function Group({ groups, selected, onSelect }: RolloutGroups & { onSelect: (group: string) => void }): ReactNode {
  if (!selected) {
    return (
      <Card title="Utility against admissibility">
        <EmptyState icon={TrendingUp} title="No rollouts yet">
          Give several attempts at one task the same <code className="font-mono">group</code>, and they are compared
          here.
        </EmptyState>
      </Card>
    );
  }
  const { group, size, rollouts } = selected;
  return (
    <Card
      flush
      title="Utility against admissibility"
      description="Attempts at one task. Only admissible ones compete; any other ranks below them all, however well it scored."
      actions={
        <Select aria-label="Group" value={group} onChange={(event) => onSelect(event.target.value)}>
          {(groups.includes(group) ? groups : [group, ...groups]).map((name) => (
            <option key={name}>{name}</option>
          ))}
        </Select>
      }
      footer={
        <>
          {size > rollouts.length &&
            `The newest ${rollouts.length} of ${formatCount(size)}, compared among themselves. `}
          For a trainer: <code className="font-mono">holdfast export --rollouts --out rollouts.jsonl</code>
        </>
      }
    >
      {rollouts.length === 0 ? (
        <EmptyState icon={TrendingUp} title="No trajectory is in this group" />
      ) : (
        <div className="grid lg:grid-cols-2">
          <div className="min-w-0 p-4">
            <RolloutPlot rollouts={rollouts} />
          </div>
          <div className="max-h-80 min-w-0 overflow-y-auto max-lg:border-t lg:border-l">
            <RolloutTable rollouts={rollouts} />
          </div>
        </div>
      )}
    </Card>
  );
}

export function Rollouts(): ReactNode {
  const [group, setGroup] = useQueryState("group", TEXT);
  const query = useApi("/api/dashboard/learning/groups", { query: { group }, live: 10_000, keepPrevious: true });
  return <QueryState query={query}>{(data) => <Group {...data} onSelect={setGroup} />}</QueryState>;
}
