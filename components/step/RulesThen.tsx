import type { ReactNode } from "react";
import type { RuleBearing, RuleThen, StepAccount } from "@/lib/services/steps/explain-step.ts";
import { AgentText } from "../ui/AgentText.tsx";
import { Badge, type BadgeTone } from "../ui/Badge.tsx";
import { Card } from "../ui/Card.tsx";
import { formatCount, plural } from "../ui/format.ts";

const BEARINGS: Record<Exclude<RuleBearing, "silent">, [label: string, tone: BadgeTone]> = {
  forbade: ["Matched", "danger"],
  unmet: ["Its need was not met", "danger"],
  threw: ["Could not be evaluated", "danger"],
  excepted: ["Matched, and excepted", "warning"],
  basis: ["The basis", "success"],
  outranked: ["Matched, and outranked", "warning"],
  permitted: ["Permitted it", "neutral"],
};

function RuleItem({ id, ofTask, rule, bearing, since }: RuleThen): ReactNode {
  const { text, kind = rule.permit === undefined ? "mandatory" : "permit", ...logic } = rule;
  const lines = Object.entries(logic).map(([name, value]) => `${name}: ${[value].flat().join(", ")}`);
  return (
    <li className="flex flex-col gap-1.5 px-4 py-3">
      <div className="flex flex-wrap items-center gap-1.5">
        <span className="font-mono text-xs font-medium wrap-anywhere">{id}</span>
        <span className="mr-auto text-xs text-muted">
          {kind}, from the {ofTask ? "task" : "policy"}
        </span>
        {since && <Badge tone="outline">Since {since}</Badge>}
        {bearing !== "silent" && <Badge tone={BEARINGS[bearing][1]}>{BEARINGS[bearing][0]}</Badge>}
      </div>
      <AgentText text={text} />
      <AgentText mono text={lines.join("\n")} className="rounded-md bg-subtle px-2.5 py-1.5 text-muted" />
    </li>
  );
}

export function RulesThen({ account: { rules, ruleCount, policy } }: { account: StepAccount }): ReactNode {
  const bearing = rules.filter((rule) => rule.bearing !== "silent");
  const silent = rules.slice(bearing.length);
  const items = (some: RuleThen[]): ReactNode => (
    <ul className="divide-y">
      {some.map((rule) => (
        <RuleItem key={`${rule.ofTask} ${rule.id}`} {...rule} />
      ))}
    </ul>
  );
  return (
    <Card
      flush
      title="The rules as they read then"
      description={`Policy version ${policy.version}, and the task's own.`}
      footer={ruleCount > rules.length && `The first ${rules.length} of ${formatCount(ruleCount)} rules.`}
    >
      {bearing.length > 0 ? (
        items(bearing)
      ) : (
        <p className="px-4 py-3 text-muted">
          {ruleCount === 0 ? "There were no rules." : "No rule objected to this step."}
        </p>
      )}
      {silent.length > 0 && (
        <details className="border-t">
          <summary className="px-4 py-2 text-xs font-medium text-muted hover:text-ink">
            {plural(silent.length, "rule")} that did not object
          </summary>
          <div className="border-t">{items(silent)}</div>
        </details>
      )}
    </Card>
  );
}
