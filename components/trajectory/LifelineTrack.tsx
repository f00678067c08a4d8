import type { MouseEvent, ReactNode } from "react";
import type { MarkKind } from "@/lib/drift/constraints.ts";
import type { DrawnLifeline } from "@/lib/services/trajectories/summarise-trajectory.ts";
import { classes } from "../ui/classes.ts";
import { formatCount } from "../ui/format.ts";
import { describeLifeline, MARK_LOOKS, STATE_LOOKS } from "./lifeline-looks.ts";

export function MarkIcon({ kind }: { kind: MarkKind }): ReactNode {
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
export function LifelineTrack({ line, length, selected, onSelect }: TrackProps): ReactNode {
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
