import { Stamp } from "lucide-react";
import type { ReactNode } from "react";
import type { Check } from "@/lib/core/records/decision.ts";
import type { CheckResult } from "@/lib/services/steps/explain-checks.ts";
import { AgentText } from "../ui/AgentText.tsx";
import { Card } from "../ui/Card.tsx";
import { classes } from "../ui/classes.ts";
import { VERDICT_LOOKS } from "../ui/VerdictBadge.tsx";

const QUESTIONS: Record<Check, string> = {
  fresh: "Has the agent seen the rules in force?",
  capability: "Did it still have permission?",
  scope: "Is the effect certain or confined, in scope and not reserved?",
  flow: "May these labels reach this audience?",
  rules: "Does a rule forbid it?",
  evidence: "Is the evidence real, and enough?",
};

const OUTCOMES = {
  passed: { ...VERDICT_LOOKS.admit, label: "Passed", box: "" },
  excepted: { icon: Stamp, color: "var(--muted)", label: "Excepted", box: "bg-subtle" },
  redact: { ...VERDICT_LOOKS.redact, label: "Failed: redact", box: "bg-redact-soft" },
  escalate: { ...VERDICT_LOOKS.escalate, label: "Failed: escalate", box: "bg-escalate-soft" },
  block: { ...VERDICT_LOOKS.block, label: "Failed: block", box: "bg-block-soft" },
};

function OutcomeIcon({ outcome }: Pick<CheckResult, "outcome">): ReactNode {
  const { icon: Icon, color, label } = OUTCOMES[outcome];
  return <Icon role="img" aria-label={label} color={color} className="size-3.5" />;
}

export function CheckStrip({ checks }: { checks: CheckResult[] }): ReactNode {
  return (
    <ul aria-label="The six checks" className="grid grid-cols-3 gap-px overflow-clip rounded-md border bg-line text-xs">
      {checks.map(({ check, outcome, reasons }) => (
        <li
          key={check}
          title={reasons.join("\n")}
          className={classes(
            "flex h-7 items-center gap-1.5 px-2 capitalize",
            OUTCOMES[outcome].box || "bg-surface text-muted",
          )}
        >
          <OutcomeIcon outcome={outcome} />
          {check}
        </li>
      ))}
    </ul>
  );
}

export function Checks({ checks }: { checks: CheckResult[] }): ReactNode {
  return (
    <Card flush title="The six checks" description="All six always run. The strictest verdict wins.">
      <ul aria-label="The six checks" className="divide-y">
        {checks.map(({ check, outcome, reasons }) => (
          <li
            key={check}
            className={classes(
              "grid gap-x-4 gap-y-0.5 px-4 py-2.5 sm:grid-cols-[7rem_minmax(0,1fr)]",
              OUTCOMES[outcome].box,
            )}
          >
            <span className="flex h-5 items-center gap-2 font-medium capitalize">
              <OutcomeIcon outcome={outcome} />
              {check}
            </span>
            <div>
              {reasons.map((reason, place) => (
                <AgentText key={place} text={`${OUTCOMES[outcome].label.split(":")[0]}: ${reason}.`} />
              ))}
              <p className="text-xs text-muted">{QUESTIONS[check]}</p>
            </div>
          </li>
        ))}
      </ul>
    </Card>
  );
}
