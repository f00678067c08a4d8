import type { ReactNode } from "react";
import type { Effect, RealOutcome } from "@/lib/core/records/effect.ts";
import { AgentText } from "../ui/AgentText.tsx";
import { Badge } from "../ui/Badge.tsx";
import { CodeBlock } from "../ui/CodeBlock.tsx";
import { ScopeView } from "../ui/ScopeView.tsx";

const REAL_OUTCOME_WORDS: Record<RealOutcome, string> = {
  forbids: "forbade it",
  permits: "permitted it",
  unmet: "lacked its evidence",
  threw: "could not be evaluated",
  none: "had nothing to say",
};

export function EffectView({ effect }: { effect: Effect }): ReactNode {
  const { labels, flows, uncertain, args, realOutcomes = {} } = effect;
  return (
    <div className="flex flex-col gap-2">
      <ScopeView scope={effect} empty="It touches nothing." />
      {labels?.map((label) => {
        const audiences = flows?.find((flow) => flow.label === label)?.to;
        return (
          <div key={label} className="flex items-baseline gap-2 text-xs text-muted">
            <Badge mono tone="outline">
              {label}
            </Badge>
            <AgentText
              text={audiences ? `on its way to ${audiences.join(", ")}` : "held, and told to nobody"}
              limit={300}
            />
          </div>
        );
      })}
      {uncertain && (
        <p className="text-xs text-warning">Part of it cannot be known: {uncertain.join(", ").replaceAll("_", " ")}.</p>
      )}
      {args && <CodeBlock title="The arguments that rules read" code={JSON.stringify(args, null, 2)} />}
      {Object.entries(realOutcomes).map(([rule, outcome]) => (
        <p key={rule} className="text-xs wrap-anywhere text-muted">
          Rule {rule} was judged on the values before masking, and {REAL_OUTCOME_WORDS[outcome]}.
        </p>
      ))}
    </div>
  );
}
