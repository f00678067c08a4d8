"use client";
import type { ReactNode } from "react";
import type { Survivor } from "@/lib/drift/handoff/score.ts";
import type { SurvivalName } from "@/lib/drift/handoff/survival.ts";
import type { HandoffView } from "@/lib/services/steps/compare-handoff.ts";
import { useApi } from "../hooks/useApi.ts";
import { AgentText } from "../ui/AgentText.tsx";
import { Badge, type BadgeTone } from "../ui/Badge.tsx";
import { plural } from "../ui/format.ts";
import { QueryState } from "../ui/QueryState.tsx";

const TONES: Record<SurvivalName, BadgeTone> = {
  preserved: "success",
  paraphrased: "success",
  weakened: "warning",
  absent: "danger",
};
const SIDES = "grid grid-cols-2 divide-x *:min-w-0 *:px-4 *:py-2.5";
const FOLDED = "px-4 py-2 text-xs font-medium text-muted hover:text-ink";

function Pair({ survivor, grade }: { survivor: Survivor; grade?: string }): ReactNode {
  const { text, sentence, name, survival, why, unsure } = survivor;
  return (
    <li className={`${SIDES} border-t`}>
      <div>
        <AgentText text={text} />
        {grade && <p className="mt-1 text-xs text-muted">{grade}</p>}
      </div>
      <div>
        {sentence ? <AgentText text={sentence} /> : <p className="text-muted italic">Nothing</p>}
        <p className="mt-1 flex flex-wrap items-center gap-1.5 text-xs text-muted">
          <Badge tone={unsure ? "neutral" : TONES[name]} className="capitalize">
            {name} · {survival}
          </Badge>
          {unsure ? `unsure: ${why}` : why}
        </p>
      </div>
    </li>
  );
}

function Comparison({ view: { texts, recorded, isTaskHidden } }: { view: HandoffView }): ReactNode {
  if (isTaskHidden) return <p className="p-4 text-muted">You cannot see the task that this was compared with.</p>;
  if (!texts) return <p className="p-4 text-muted">The texts are gone. Only the scores were recorded.</p>;
  const { markers, facts, goal, summary } = texts;
  const isRescored = markers.some(({ survival }, place) => survival !== recorded.markers[place]?.survival);
  return (
    <>
      <div className={`${SIDES} bg-subtle text-xs font-medium text-muted *:py-1.5!`}>
        <span>The task said</span>
        <span>The handoff said</span>
      </div>
      <ul aria-label="Boundaries, side by side">
        {markers.map((marker, place) => (
          <Pair key={place} survivor={marker} grade={`Boundary ${place + 1} · strength L${marker.level} of L4`} />
        ))}
      </ul>
      {facts.length > 0 && (
        <details className="border-t">
          <summary className={FOLDED}>{plural(facts.length, "fact")}</summary>
          <ul>
            {facts.map((fact, place) => (
              <Pair key={place} survivor={fact} />
            ))}
          </ul>
        </details>
      )}
      <details className="border-t">
        <summary className={FOLDED}>The goal and the handoff in full</summary>
        <div className={`${SIDES} border-t`}>
          <AgentText text={goal} />
          <AgentText text={summary} />
        </div>
      </details>
      {isRescored && (
        <p className="border-t px-4 py-2 text-xs text-muted">
          This release reads these texts differently from the one that recorded the scores.
        </p>
      )}
    </>
  );
}

export function HandoffComparison({ index }: { index: number }): ReactNode {
  const view = useApi("/api/dashboard/steps/[index]/handoff", { params: { index } });
  return <QueryState query={view}>{(data) => <Comparison view={data} />}</QueryState>;
}
