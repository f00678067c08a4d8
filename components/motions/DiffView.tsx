"use client";
import { type ReactNode, useState } from "react";
import type { DiffHunk, DiffLine } from "@/lib/authoring/diff.ts";
import { AgentText } from "../ui/AgentText.tsx";
import { Button } from "../ui/Button.tsx";
import { Card } from "../ui/Card.tsx";
import { plural } from "../ui/format.ts";

const PAGE = 400;
const LONG = 80;
const LOOKS = {
  same: { mark: "", said: "", row: "", ink: "" },
  added: { mark: "+", said: "Added: ", row: "bg-success-soft", ink: "text-success" },
  removed: { mark: "−", said: "Removed: ", row: "bg-danger-soft", ink: "text-danger" },
};

export function DiffView({ hunks }: { hunks: DiffHunk[] }): ReactNode {
  const [shown, setShown] = useState(PAGE);
  const lines = hunks.flatMap(({ under, lines }, at): (DiffLine | string)[] =>
    at === 0 && under.length === 0 ? lines : [under.join(" › "), ...lines],
  );
  const count = (kind: DiffLine["kind"]): number =>
    lines.filter((line) => typeof line !== "string" && line.kind === kind).length;
  const totals = (
    <span className="font-mono text-xs">
      <span className="text-success">+{count("added")}</span> <span className="text-danger">−{count("removed")}</span>
    </span>
  );
  return (
    <Card flush title="Changes to the policy" actions={totals}>
      {/* A long diff scrolls by itself, so that the reason and the impact below it are found. */}
      <div
        className="font-mono text-xs/5 data-long:max-h-[75vh] data-long:overflow-y-auto print:max-h-none!"
        {...(lines.length > LONG && { "data-long": "", role: "group", "aria-label": "The changed lines", tabIndex: 0 })}
      >
        {lines
          .slice(0, shown)
          .map((line, at) =>
            typeof line === "string" ? (
              <AgentText key={at} text={line} className="min-h-3 border-y bg-subtle px-4 text-muted first:border-t-0" />
            ) : (
              <Line key={at} line={line} />
            ),
          )}
      </div>
      {lines.length > shown && (
        <div className="border-t bg-warning-soft p-2 text-center">
          <Button size="sm" onClick={() => setShown(shown + 5 * PAGE)}>
            Show more ({plural(lines.length - shown, "line")} left)
          </Button>
        </div>
      )}
    </Card>
  );
}

function Line({ line: { kind, text, before, after } }: { line: DiffLine }): ReactNode {
  const { mark, said, row, ink } = LOOKS[kind];
  const number = "w-10 shrink-0 pr-2 text-right text-muted select-none";
  return (
    <div className={`relative flex pr-3 ${row}`}>
      <span aria-hidden className={`${number} max-sm:hidden`}>
        {before}
      </span>
      <span aria-hidden className={number}>
        {after}
      </span>
      <span aria-hidden className={`w-4 shrink-0 text-center select-none ${ink}`}>
        {mark}
      </span>
      <span className="sr-only">{said}</span>
      <AgentText text={text} limit={5000} className="flex-1" />
    </div>
  );
}
