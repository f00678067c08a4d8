import { ClipboardCheck, Eye } from "lucide-react";
import type { ReactNode } from "react";
import type { OversightEntry } from "@/lib/services/steps/oversee-step.ts";
import { AgentText } from "../ui/AgentText.tsx";
import { Card } from "../ui/Card.tsx";
import { plural } from "../ui/format.ts";
import { Time } from "../ui/Time.tsx";

const DISPOSITIONS = { correct_block: "a correct block", false_alarm: "a false alarm", incident: "an incident" };

function describeEntry(entry: OversightEntry, isRealised: boolean): string {
  if (entry.kind === "reveal") return `revealed ${entry.label}`;
  const isConfirmed = isRealised && entry.disposition === "correct_block";
  const disposition = isConfirmed ? "a confirmed violation" : DISPOSITIONS[entry.disposition];
  return `settled this${entry.others > 0 ? ` and ${plural(entry.others, "other step")}` : ""} as ${disposition}`;
}

export function OversightList({ entries, isRealised }: { entries: OversightEntry[]; isRealised: boolean }): ReactNode {
  return (
    <Card title="Reveals and dispositions">
      {entries.length === 0 && <p className="text-muted">Nobody has revealed or settled anything here.</p>}
      <ul aria-label="Reveals and dispositions" className="flex flex-col gap-3 empty:hidden">
        {entries.map((entry) => (
          <li key={entry.index} className="flex gap-2">
            {entry.kind === "reveal" ? (
              <Eye className="mt-0.5 size-4 text-muted" />
            ) : (
              <ClipboardCheck className="mt-0.5 size-4 text-muted" />
            )}
            <div className="min-w-0 wrap-anywhere">
              <span className="font-medium">{entry.person ?? "The operator"}</span> {describeEntry(entry, isRealised)}
              {entry.note && <AgentText text={entry.note} limit={400} className="text-muted" />}
              <p className="text-xs text-muted">
                <Time value={entry.time} format="minute" /> · record {entry.index}
              </p>
            </div>
          </li>
        ))}
      </ul>
    </Card>
  );
}
