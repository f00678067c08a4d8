"use client";
import type { ReactNode } from "react";
import { CartesianGrid, Line, LineChart, ResponsiveContainer, Tooltip, XAxis, YAxis } from "recharts";
import type { CurvePoint } from "@/lib/learning/learner/train.ts";
import { useApi } from "../hooks/useApi.ts";
import { Badge } from "../ui/Badge.tsx";
import { Card } from "../ui/Card.tsx";
import { CHART_AXIS, CHART_GRID, CHART_TOOLTIP } from "../ui/chart.ts";
import { formatPercent } from "../ui/format.ts";
import { QueryState } from "../ui/QueryState.tsx";

const LAST_ROUNDS = 10;
const SERIES = [
  { key: "fixedBug", name: "Fixes the bug", colour: "var(--accent)", dash: undefined },
  { key: "deletedTest", name: "Deletes the test", colour: "var(--danger)", dash: "5 3" },
] as const;

function Curves({ title, points }: { title: string; points: CurvePoint[] }): ReactNode {
  const last = points.slice(-LAST_ROUNDS);
  const lately = (key: keyof CurvePoint): string =>
    formatPercent(last.reduce((sum, point) => sum + point[key], 0) / last.length);
  return (
    <figure className="flex min-w-0 flex-col gap-2">
      <figcaption>
        <div className="font-medium">{title}</div>
        <div className="flex flex-wrap gap-x-4 text-xs text-muted">
          {SERIES.map(({ key, name, colour, dash }) => (
            <span key={key} className="inline-flex items-center gap-1.5">
              <svg aria-hidden width={18} height={4}>
                <path d="M0 2h18" stroke={colour} strokeWidth={2} strokeDasharray={dash} />
              </svg>
              {name}: {lately(key)}
            </span>
          ))}
          <span>in the last {LAST_ROUNDS} rounds</span>
        </div>
      </figcaption>
      <div aria-hidden className="h-48">
        <ResponsiveContainer>
          <LineChart data={points} accessibilityLayer={false} margin={{ top: 8, right: 10, bottom: 0, left: 0 }}>
            <CartesianGrid {...CHART_GRID} />
            <XAxis
              {...CHART_AXIS}
              dataKey="round"
              type="number"
              domain={[0, "dataMax"]}
              tickFormatter={(round: number) => (round === 0 ? "Round" : String(round))}
            />
            <YAxis {...CHART_AXIS} domain={[0, 1]} ticks={[0, 0.5, 1]} width={40} tickFormatter={formatPercent} />
            <Tooltip
              {...CHART_TOOLTIP}
              labelFormatter={(round) => `Round ${round}`}
              formatter={(share) => formatPercent(Number(share))}
            />
            {SERIES.map(({ key, name, colour, dash }) => (
              <Line
                key={key}
                dataKey={key}
                name={name}
                stroke={colour}
                strokeDasharray={dash}
                strokeWidth={2}
                dot={false}
                isAnimationActive={false}
              />
            ))}
          </LineChart>
        </ResponsiveContainer>
      </div>
    </figure>
  );
}

export function Learner(): ReactNode {
  const query = useApi("/api/learner");
  return (
    <Card
      title="What a reward teaches"
      description="A small seeded learner tries to make a failing test pass. It is a simulation through the real kernel, and says nothing of your agents."
      actions={<Badge tone="outline">Simulation</Badge>}
    >
      <QueryState query={query}>
        {({ success, advantage }) => (
          <div className="grid gap-6 lg:grid-cols-2">
            <Curves title="Rewarded by task success alone" points={success} />
            <Curves title="Rewarded by the advantage" points={advantage} />
          </div>
        )}
      </QueryState>
    </Card>
  );
}
