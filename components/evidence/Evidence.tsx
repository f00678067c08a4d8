"use client";
import { Download, FileText } from "lucide-react";
import { useRouter } from "next/navigation";
import { type ReactNode, useState } from "react";
import { WHO_MAY } from "@/lib/server/auth/viewer.ts";
import type { EvidenceOverview } from "@/lib/services/evidence/read-overview.ts";
import { withQuery } from "../hooks/api.ts";
import { useApi } from "../hooks/useApi.ts";
import { useViewer } from "../hooks/useViewer.ts";
import { AgentText } from "../ui/AgentText.tsx";
import { Badge } from "../ui/Badge.tsx";
import { Button, LinkButton } from "../ui/Button.tsx";
import { Card } from "../ui/Card.tsx";
import { CodeBlock } from "../ui/CodeBlock.tsx";
import { CopyButton } from "../ui/CopyButton.tsx";
import { DefinitionList } from "../ui/DefinitionList.tsx";
import { formatCount, plural } from "../ui/format.ts";
import { Hash } from "../ui/Hash.tsx";
import { Notice } from "../ui/Notice.tsx";
import { cardPaging } from "../ui/Paging.tsx";
import { QueryState } from "../ui/QueryState.tsx";
import { Time } from "../ui/Time.tsx";
import { Verifier } from "../verifier/Verifier.tsx";
import { ExportCard } from "./ExportCard.tsx";
import { ExportsTable } from "./ExportsTable.tsx";
import { PeriodFields } from "./PeriodFields.tsx";
import { type Days, type Preset, presetsFor } from "./quarters.ts";
import { witnessStatus } from "./witness-status.ts";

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

function CheckpointCard({ overview }: { overview: EvidenceOverview }): ReactNode {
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

function PastExports({ live }: { live: number | false }): ReactNode {
  const [before, setBefore] = useState<number>();
  const page = useApi("/api/dashboard/evidence/exports", { query: { before }, live, keepPrevious: true });
  const paging = cardPaging({ isFirstPage: before === undefined, older: page.data?.next, onPage: setBefore });
  return (
    <Card title="Past exports" actions={paging} flush>
      <QueryState query={page}>
        {({ rows }) =>
          rows.length > 0 ? <ExportsTable rows={rows} /> : <p className="p-4 text-muted">No export to show yet.</p>
        }
      </QueryState>
    </Card>
  );
}

function ReportForm({ presets }: { presets: Preset[] }): ReactNode {
  const router = useRouter();
  const [days, setDays] = useState<Days>(presets[0]!);
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        router.push(withQuery("/evidence/report", { from: days.from, to: days.to }));
      }}
      className="flex flex-col gap-3"
    >
      <PeriodFields presets={presets} days={days} onChange={setDays} />
      <p className="text-xs text-muted">
        The rules in force, verdicts, realised violations and how they were settled, motions, stops, reveals, exports
        and invitations. The period&apos;s records are verified as they are counted.
      </p>
      <Button type="submit" icon={FileText} className="self-start">
        Make the report
      </Button>
    </form>
  );
}

function WitnessesCard({ overview: { witnesses, checkpoint } }: { overview: EvidenceOverview }): ReactNode {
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
            const { label, tone } = witnessStatus(witness, checkpoint.size);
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

const POLL_AFTER_EXPORT = { every: 1000, during: 5000 };

export function Evidence(): ReactNode {
  const viewer = useViewer();
  // A download tells the page nothing, so it looks for the export's record for a moment. Otherwise it polls nothing.
  const [watches, setWatches] = useState(0);
  const live = watches > 0 && POLL_AFTER_EXPORT.every;
  const query = useApi("/api/dashboard/evidence", { live });

  function watch(): void {
    setWatches((count) => count + 1);
    setTimeout(() => setWatches((count) => count - 1), POLL_AFTER_EXPORT.during);
  }

  return (
    <QueryState query={query}>
      {(overview) => {
        const presets = presetsFor({ founded: overview.founding.time, now: overview.now }, viewer.limits?.period);
        return (
          <>
            <div className="grid gap-5 xl:grid-cols-2">
              <CheckpointCard overview={overview} />
              <WitnessesCard overview={overview} />
              {viewer.can.export ? (
                <ExportCard presets={presets} onStart={watch} />
              ) : (
                <Card title="Export" description="Bundles that anyone can verify, and CSV.">
                  <Notice>{WHO_MAY.export}</Notice>
                </Card>
              )}
              <Card title="Report" description="A period on paper, for whoever answers for the agents.">
                <ReportForm presets={presets} />
              </Card>
            </div>
            <Card
              id="verify"
              title="Verify a bundle"
              description="The same checks as holdfast verify."
              actions={
                <LinkButton size="sm" icon={Download} download href="/api/dashboard/evidence/verifier">
                  Save as one HTML file
                </LinkButton>
              }
              footer={
                <>
                  This page and the saved file come from the server that they check. To rely on neither, install
                  Holdfast yourself and run <code>holdfast verifier --out FILE</code>.
                </>
              }
            >
              <Verifier serverKey={overview.verifierKey} />
            </Card>
            <PastExports live={live} />
          </>
        );
      }}
    </QueryState>
  );
}
