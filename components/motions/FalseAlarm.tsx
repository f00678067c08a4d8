import type { ReactNode } from "react";
import type { StepDraft } from "@/lib/services/motions/draft-from-step.ts";
import { AgentText } from "../ui/AgentText.tsx";
import { Button } from "../ui/Button.tsx";
import { Card } from "../ui/Card.tsx";
import { StepRow } from "./StepRow.tsx";

function summaryOf({ patch, verdict }: StepDraft): string {
  const isFilled = Object.keys(patch).length > 0;
  if (verdict === "admit" && !isFilled) return "The policy in force already admits this step.";
  if (verdict === "admit") return "The narrowest change that admits it is filled in. Widen it if the need is wider.";
  return isFilled ? "The change filled in is not enough to admit it." : "No narrow change admits this step.";
}

/** The step that an amendment is drafted from, and where the policy objects to it. */
export function FalseAlarm({ draft, onShow }: { draft: StepDraft; onShow: (path: string[]) => void }): ReactNode {
  return (
    <Card flush title="Drafted from this step, which it cites" description={summaryOf(draft)}>
      <ul className="divide-y">
        <StepRow step={draft.step} />
        {draft.reliefs.map(({ sentence, path }, at) => (
          <li key={at} className="flex items-center gap-3 px-4 py-2">
            <AgentText text={sentence} className="flex-1" />
            {path && (
              <Button size="sm" onClick={() => onShow(path)}>
                Show the line
              </Button>
            )}
          </li>
        ))}
      </ul>
    </Card>
  );
}
