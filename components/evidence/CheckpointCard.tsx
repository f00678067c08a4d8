import { Download } from "lucide-react";
import type { ReactNode } from "react";
import type { EvidenceOverview } from "@/lib/services/evidence/read-overview.ts";
import { LinkButton } from "../ui/Button.tsx";
import { Card } from "../ui/Card.tsx";
import { DefinitionList } from "../ui/DefinitionList.tsx";
import { plural } from "../ui/format.ts";
import { Hash } from "../ui/Hash.tsx";
import { Time } from "../ui/Time.tsx";

function SaveButton({ text, name, children }: { text: string; name: string; children: ReactNode }): ReactNode {
  return (
    <LinkButton
      size="sm"
      icon={Download}
      download={name}
      href={`data:application/octet-stream,${encodeURIComponent(text)}`}
    >
      {children}
    </LinkButton>
  );
}

export function CheckpointCard({ overview }: { overview: EvidenceOverview }): ReactNode {
  const { checkpoint, verifierKey, founding } = overview;
  return (
    <Card
      title="Checkpoint"
      description="Keep one, and any later rollback will show."
      actions={
        <>
          <SaveButton text={checkpoint.note} name={`holdfast-checkpoint-${checkpoint.size}.txt`}>
            Save checkpoint
          </SaveButton>
          <SaveButton text={`${verifierKey}\n`} name="verifier.key">
            Save key
          </SaveButton>
        </>
      }
    >
      <DefinitionList
        items={[
          {
            term: "Covers",
            value: (
              <>
                {plural(checkpoint.size, "record")}, up to <Time value={checkpoint.time} format="minute" />
              </>
            ),
          },
          { term: "Root", value: <Hash value={checkpoint.root} label="root" /> },
          { term: "Founding digest", value: <Hash full value={founding.digest} label="founding digest" /> },
          { term: "Verifier key", value: <Hash full value={verifierKey} label="verifier key" /> },
        ]}
      />
    </Card>
  );
}
