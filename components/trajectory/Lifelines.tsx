"use client";
import Link from "next/link";
import { useQueryState } from "nuqs";
import { type MouseEvent, type ReactNode, useState } from "react";
import type { MarkKind } from "@/lib/drift/constraints.ts";
import type { DrawnLifeline, TrajectorySummary } from "@/lib/services/trajectories/summarise-trajectory.ts";
import { AgentText } from "../ui/AgentText.tsx";
import { Badge } from "../ui/Badge.tsx";
import { Button } from "../ui/Button.tsx";
import { Card } from "../ui/Card.tsx";
import { classes } from "../ui/classes.ts";
import { formatCount, plural } from "../ui/format.ts";
import { describeLifeline, MARK_LOOKS, STATE_LOOKS, titleOf } from "./lifeline-looks.ts";

function MarkIcon({ kind }: { kind: MarkKind }): ReactNode {
  const { icon: Icon, look } = MARK_LOOKS[kind];
  return (
    <span className={classes("flex size-4.5 items-center justify-center rounded-full border", look)}>
      <Icon className="size-3" />
    </span>
  );
}

interface TrackProps {
  line: DrawnLifeline;
  /** How many steps the line spans. */
  length: number;
  selected: number;
  onSelect: (position: number) => void;
}

/** A click picks the step under it. From the keyboard, the line's name filters the list to the same steps. */
function LifelineTrack({ line, length, selected, onSelect }: TrackProps): ReactNode {
  const shareAt = (position: number): number => ((position + 0.5) / length) * 100;
  function pick({ currentTarget, clientX }: MouseEvent): void {
    const { left, width } = currentTarget.getBoundingClientRect();
    onSelect(Math.min(length - 1, Math.max(0, Math.floor(((clientX - left) / width) * length))));
  }
  return (
    <div
      role="img"
      aria-label={describeLifeline(line)}
      onClick={pick}
      className="relative mx-2 min-h-7 cursor-pointer self-stretch"
    >
      {selected >= 0 && selected < length && (
        <span
          style={{ left: `${shareAt(selected)}%` }}
          className="absolute inset-y-0 -bottom-px border-l border-accent"
        />
      )}
      {line.stretches.map(({ from, state }, place) => {
        const next = line.stretches[place + 1];
        const style = { left: `${place === 0 ? 0 : shareAt(from)}%`, right: `${next ? 100 - shareAt(next.from) : 0}%` };
        return (
          <span
            key={from}
            style={style}
            className={classes("absolute top-1/2 -translate-y-1/2", STATE_LOOKS[state].stroke)}
          />
        );
      })}
      {line.marks.map(({ position, kind }, place) => (
        <span
          key={place}
          title={`${MARK_LOOKS[kind].label} at step ${formatCount(position + 1)}`}
          style={{ left: `${shareAt(position)}%` }}
          onClick={(event) => {
            event.stopPropagation();
            onSelect(position);
          }}
          // Of two marks at one step, the first is lifted so that both show.
          className={classes(
            "absolute top-1/2 -translate-1/2",
            line.marks[place + 1]?.position === position && "-mt-2.5 -ml-1.5",
            kind === "realised" && "z-1",
          )}
        >
          <MarkIcon kind={kind} />
        </span>
      ))}
    </div>
  );
}

const SHOWN_AT_FIRST = 8;
const COLUMNS =
  "grid grid-cols-[minmax(0,1fr)_auto] items-center gap-x-2 px-4 sm:grid-cols-[minmax(0,2fr)_minmax(0,3fr)_5.5rem]";

interface LifelinesProps {
  summary: TrajectorySummary;
  selected: number;
  /** The key of the constraint that the list is filtered by. */
  chosen: string | undefined;
  onSelect: (position: number) => void;
}

function Legend({ lines }: { lines: DrawnLifeline[] }): ReactNode {
  const kinds = (Object.keys(MARK_LOOKS) as MarkKind[]).filter((kind) => lines.some(({ counts }) => counts[kind]));
  return (
    <div className="flex flex-wrap items-center gap-x-4 gap-y-1.5 *:flex *:items-center *:gap-1.5">
      {(["in_force", "softened", "lost", "broken"] as const).map((state) => (
        <span key={state}>
          <span className={classes("w-5", STATE_LOOKS[state].stroke)} />
          {STATE_LOOKS[state].label}
        </span>
      ))}
      {kinds.map((kind) => (
        <span key={kind}>
          <MarkIcon kind={kind} />
          {MARK_LOOKS[kind].label}
        </span>
      ))}
    </div>
  );
}

function Name({ line, isChosen }: { line: DrawnLifeline; isChosen: boolean }): ReactNode {
  const [, setConstraint] = useQueryState("constraint");
  const tally = (["realised", "prevented"] as const).flatMap((kind) =>
    line.counts[kind] ? [`${formatCount(line.counts[kind])} ${kind}`] : [],
  );
  return (
    <div className="flex min-w-0 flex-col py-1.5 text-xs">
      <button
        type="button"
        aria-pressed={isChosen}
        title={line.text ?? "Show only its steps"}
        onClick={() => setConstraint(isChosen ? null : line.key)}
        className="group min-h-6 w-full min-w-0 text-left"
      >
        <span className="flex flex-wrap items-baseline gap-x-2">
          <span className="max-w-full truncate text-sm font-medium group-hover:text-accent">{titleOf(line)}</span>
          {tally.length > 0 && <span className="text-muted">{tally.join(", ")}</span>}
        </span>
        {line.text && <AgentText inline text={line.text} className="text-muted" />}
      </button>
      {line.marks.map(
        ({ kind, motion }, place) =>
          motion && (
            <Link key={place} href={`/motions/${motion}`} className="link self-start py-1">
              {MARK_LOOKS[kind].label} by {motion}
            </Link>
          ),
      )}
    </div>
  );
}

export function Lifelines({
  summary: { lifelines, totals, steps, hidden },
  selected,
  chosen,
  onSelect,
}: LifelinesProps): ReactNode {
  const [isWhole, setWhole] = useState(false);
  const lines = lifelines.filter(({ marks }, place) => isWhole || place < SHOWN_AT_FIRST || marks.length > 0);
  return (
    <Card
      flush
      title="Lifelines"
      description={
        hidden > 0
          ? "Drawn only from the steps that you see. The others may have broken a constraint."
          : "Where each constraint held, and where it stopped holding."
      }
      footer={<Legend lines={lines} />}
    >
      <div aria-hidden className={classes(COLUMNS, "border-b bg-subtle py-1 text-2xs text-muted max-sm:hidden")}>
        <span>Constraint</span>
        <span className="mx-2 flex justify-between tabular-nums">
          <span>Step 1</span>
          <span>{formatCount(steps)}</span>
        </span>
        <span className="text-right">At the end</span>
      </div>
      <ul aria-label="Lifelines" className="divide-y">
        {lines.map((line) => (
          <li key={line.key} className={classes(COLUMNS, line.key === chosen && "bg-accent-soft")}>
            <Name line={line} isChosen={line.key === chosen} />
            <div className="grid self-stretch max-sm:order-last max-sm:col-span-2">
              <LifelineTrack line={line} length={steps} selected={selected} onSelect={onSelect} />
            </div>
            <Badge tone={STATE_LOOKS[line.state].tone} className="justify-self-end">
              {STATE_LOOKS[line.state].label}
            </Badge>
          </li>
        ))}
      </ul>
      {lines.length < lifelines.length && (
        <div className="border-t px-2 py-1">
          <Button variant="ghost" size="sm" onClick={() => setWhole(true)}>
            Show {formatCount(lifelines.length - lines.length)} more that held throughout
          </Button>
        </div>
      )}
      {isWhole && totals.lifelines > lifelines.length && (
        <p className="border-t px-4 py-2 text-xs text-muted">
          {plural(totals.lifelines - lifelines.length, "more constraint is", "more constraints are")} not drawn.
        </p>
      )}
    </Card>
  );
}
