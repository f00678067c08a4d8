import type { ReactNode } from "react";
import type { EvidenceOverview } from "@/lib/services/evidence/read-overview.ts";
import { AgentText } from "../ui/AgentText.tsx";
import { Badge } from "../ui/Badge.tsx";
import { Card } from "../ui/Card.tsx";
import { CodeBlock } from "../ui/CodeBlock.tsx";
import { CopyButton } from "../ui/CopyButton.tsx";
import { formatCount, plural } from "../ui/format.ts";
import { Time } from "../ui/Time.tsx";
import { standingOf } from "./witness-standing.ts";

export function WitnessesCard({ overview: { witnesses, checkpoint } }: { overview: EvidenceOverview }): ReactNode {
  return (
    <Card title="Witnesses" description="Each cosigns only a history that extends the last one it saw.">
      {witnesses.length === 0 ? (
        <div className="flex flex-col gap-3">
          <p className="text-muted">
            No witness yet, so whoever holds the gate&apos;s key could show two people two histories. Have another team
            run <code className="text-xs text-ink">holdfast witness</code>, then name it:
          </p>
          <CodeBlock code={'holdfast serve --witness "URL KEY"'} />
        </div>
      ) : (
        <ul className="flex flex-col gap-3">
          {witnesses.map((witness) => {
            const { key, name, cosigned, refusal } = witness;
            const { label, tone } = standingOf(witness, checkpoint.size);
            return (
              <li key={key}>
                <div className="flex items-center gap-1">
                  <AgentText inline text={name} className="font-medium" />
                  <CopyButton value={key} label={`Copy the key of ${name}`} />
                  <Badge tone={tone} className="ml-auto">
                    {label}
                  </Badge>
                </div>
                <p className="text-xs text-muted">
                  {cosigned ? (
                    <>
                      Cosigned {formatCount(cosigned.size)} of {plural(checkpoint.size, "record")},{" "}
                      <Time value={cosigned.time} format="relative" />
                    </>
                  ) : (
                    "It has cosigned nothing yet."
                  )}
                </p>
                {refusal && <AgentText text={refusal.message} className="text-xs text-danger" />}
              </li>
            );
          })}
        </ul>
      )}
    </Card>
  );
}
