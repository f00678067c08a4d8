import { Database, ScrollText, User, X } from "lucide-react";
import type { CSSProperties, ReactNode } from "react";
import type { StepRow } from "@/lib/services/trajectories/list-rows.ts";
import { ACTION_LOOKS } from "../step/action-looks.ts";
import { classes } from "../ui/classes.ts";
import { VERDICT_LOOKS } from "../ui/VerdictBadge.tsx";
import { type Drawing, drawingOf, type Lane } from "./lanes.ts";

const PASSIVE_ICONS = { user: User, memory: Database, log: ScrollText };

function widthOf(lanes: readonly Lane[]): CSSProperties {
  return { width: `min(${lanes.length * 4.25}rem, 40%)` };
}

function centreOf(place: number, lanes: readonly Lane[]): string {
  return `${((place + 0.5) / lanes.length) * 100}%`;
}

/** Names alternate between two lines, which gives each the width of two lanes. */
export function LaneHeaders({ lanes }: { lanes: readonly Lane[] }): ReactNode {
  return (
    <div style={widthOf(lanes)} className="relative h-11 shrink-0">
      {lanes.map(({ key, name, isAgent }, place) => {
        const Icon = isAgent ? undefined : PASSIVE_ICONS[key as keyof typeof PASSIVE_ICONS];
        const isHigh = isAgent && place % 2 === 1;
        const left = centreOf(place, lanes);
        return (
          <div key={key} title={name} className="contents">
            <span
              style={{ left }}
              className={classes("absolute bottom-0 border-l border-line-strong", isHigh ? "h-6" : "h-1")}
            />
            <span
              title={name}
              style={{ left, maxWidth: `${(isAgent ? 188 : 100) / lanes.length}%` }}
              className={classes(
                "absolute z-1 flex h-4.5 -translate-x-1/2 items-center gap-1 text-2xs",
                isHigh ? "top-0.5" : "bottom-1",
                isAgent ? "rounded border border-line-strong bg-surface px-1 font-medium" : "text-muted",
              )}
            >
              {Icon && <Icon className="size-3" />}
              <span className={isAgent ? "truncate" : lanes.length > 4 ? "sr-only" : "truncate max-sm:sr-only"}>
                {name}
              </span>
            </span>
          </div>
        );
      })}
    </div>
  );
}

function Arrow({
  arrow,
  row,
  lanes,
}: {
  arrow: NonNullable<Drawing["arrow"]>;
  row: StepRow;
  lanes: readonly Lane[];
}): ReactNode {
  const { from, to, isStopped } = arrow;
  const isRightward = to > from;
  const isInbound = row.type === "task" || row.type === "prompt" || row.type === "memory.read";
  const color = row.verdict === "admit" ? "var(--faint)" : VERDICT_LOOKS[row.verdict].color;
  const isGrant = row.type === "delegate" || row.type === "task";
  return (
    <span
      style={{
        color,
        left: centreOf(Math.min(from, to), lanes),
        width: `${(Math.abs(to - from) / lanes.length) * 100}%`,
      }}
      className={classes("absolute inset-y-0 flex items-center", !isRightward && "-scale-x-100", isInbound && "pr-2.5")}
    >
      <span
        className={classes("flex-1 border-current", isGrant ? "border-t-2" : "border-t", isStopped && "border-dashed")}
      />
      {isStopped ? (
        <X className="size-3.5" />
      ) : (
        <span className="border-y-4 border-l-7 border-y-transparent border-l-current" />
      )}
    </span>
  );
}

/** One row's part of the diagram. The row's text says the same, so this is hidden from screen readers. */
export function LaneCell({ row, lanes }: { row: StepRow; lanes: readonly Lane[] }): ReactNode {
  const { at, arrow } = drawingOf(row, lanes);
  const Icon = ACTION_LOOKS[row.type].icon;
  const { color } = VERDICT_LOOKS[row.verdict];
  const fill = row.enforced
    ? { color, background: `var(--${row.verdict}-soft)` }
    : { color: "var(--surface)", background: color };
  return (
    <div aria-hidden style={widthOf(lanes)} className="relative shrink-0 self-stretch">
      {lanes.map(({ key, isAgent }, place) => (
        <span
          key={key}
          style={{ left: centreOf(place, lanes) }}
          className={classes("absolute inset-y-0 border-l border-line-strong", !isAgent && "border-dotted")}
        />
      ))}
      {arrow && <Arrow arrow={arrow} row={row} lanes={lanes} />}
      {!row.isHidden && (
        <span
          style={{ left: centreOf(at, lanes), ...(row.verdict !== "admit" && { ...fill, borderColor: color }) }}
          className="absolute top-1/2 flex size-5.5 -translate-1/2 items-center justify-center rounded-md border border-line-strong bg-surface text-muted"
        >
          <Icon className="size-3" />
        </span>
      )}
    </div>
  );
}
