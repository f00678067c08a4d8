"use client";
import { Download } from "lucide-react";
import { type ReactNode, useState } from "react";
import { WHO_MAY } from "@/lib/server/auth/viewer.ts";
import { useApi } from "../hooks/useApi.ts";
import { useViewer } from "../hooks/useViewer.ts";
import { LinkButton } from "../ui/Button.tsx";
import { Card } from "../ui/Card.tsx";
import { Notice } from "../ui/Notice.tsx";
import { QueryState } from "../ui/QueryState.tsx";
import { Verifier } from "../verifier/Verifier.tsx";
import { CheckpointCard } from "./CheckpointCard.tsx";
import { ExportCard } from "./ExportCard.tsx";
import { PastExports } from "./PastExports.tsx";
import { quartersBetween } from "./quarters.ts";
import { ReportForm } from "./ReportForm.tsx";
import { WitnessesCard } from "./WitnessesCard.tsx";

const WATCH = { every: 1000, during: 5000 };

export function Evidence(): ReactNode {
  const viewer = useViewer();
  // A download tells the page nothing, so it looks for the export's record for a moment. Otherwise it polls nothing.
  const [watches, setWatches] = useState(0);
  const live = watches > 0 && WATCH.every;
  const query = useApi("/api/dashboard/evidence", { live });

  function watch(): void {
    setWatches((count) => count + 1);
    setTimeout(() => setWatches((count) => count - 1), WATCH.during);
  }

  return (
    <QueryState query={query}>
      {(overview) => {
        const quarters = quartersBetween({ founded: overview.founding.time, now: overview.now });
        return (
          <>
            <div className="grid gap-5 xl:grid-cols-2">
              <CheckpointCard overview={overview} />
              <WitnessesCard overview={overview} />
              {viewer.can.export ? (
                <ExportCard quarters={quarters} onStart={watch} />
              ) : (
                <Card title="Export" description="Bundles that anyone can verify, and CSV.">
                  <Notice>{WHO_MAY.export}</Notice>
                </Card>
              )}
              <Card title="Report" description="A period on paper, for whoever answers for the agents.">
                <ReportForm quarters={quarters} />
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
