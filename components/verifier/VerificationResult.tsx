"use client";
import { type ReactNode, useState } from "react";
import type { Failure, Verification } from "../../lib/core/verify/result.ts";
import { extentOf } from "../evidence/extent.ts";
import { AgentText } from "../ui/AgentText.tsx";
import { Badge } from "../ui/Badge.tsx";
import { Button } from "../ui/Button.tsx";
import { DefinitionList } from "../ui/DefinitionList.tsx";
import { formatTime } from "../ui/format-time.ts";
import { formatCount, plural } from "../ui/format.ts";
import { Hash } from "../ui/Hash.tsx";
import { Notice } from "../ui/Notice.tsx";
import { Table, Td, Th, Tr } from "../ui/Table.tsx";

const FAILURES_AT_FIRST = 100;

function Failures({ failures, unlisted }: { failures: Failure[]; unlisted: number }): ReactNode {
  const [showsAll, setShowsAll] = useState(false);
  const shown = showsAll ? failures : failures.slice(0, FAILURES_AT_FIRST);
  const hidden = failures.length - shown.length;
  return (
    <div className="overflow-clip rounded-lg border">
      <Table label="Failures">
        <thead>
          <tr>
            <Th numeric>Record</Th>
            <Th>Check</Th>
            <Th className="w-full">What is wrong</Th>
          </tr>
        </thead>
        <tbody>
          {shown.map(({ code, index, message }, position) => (
            <Tr key={position}>
              <Td numeric>{index ?? "–"}</Td>
              <Td>
                <Badge tone="danger" mono className="max-w-none">
                  {code}
                </Badge>
              </Td>
              <Td>
                <AgentText text={message} />
              </Td>
            </Tr>
          ))}
        </tbody>
      </Table>
      {hidden + unlisted > 0 && (
        <div className="flex items-center gap-3 border-t px-4 py-2 text-muted">
          And {formatCount(hidden + unlisted)} more.
          {hidden > 0 && (
            <Button size="sm" onClick={() => setShowsAll(true)}>
              List {formatCount(hidden)} more
            </Button>
          )}
        </div>
      )}
    </div>
  );
}

function Facts({ result: { ledger, checkpoint, checked, since, witnesses } }: { result: Verification }): ReactNode {
  const checks = [
    `${plural(checked.decisions, "decision")} in ${plural(checked.trajectories, "trajectory", "trajectories")}`,
    plural(checked.stepSignatures, "step signature"),
    plural(checked.eventSignatures, "event signature"),
    plural(checked.votes, "vote"),
    plural(checked.contents, "payload"),
  ];
  const keyOf = (term: string, key: string): { term: string; value: ReactNode } => ({
    term,
    value: <Hash full value={key} label={term.toLowerCase()} />,
  });
  return (
    <DefinitionList
      className="content-start"
      items={[
        { term: "Checked", value: checks.join(", ") },
        { term: "Not signed", value: `${formatCount(checked.unsignedSteps)} of ${plural(checked.decisions, "step")}` },
        ledger && { term: "Ledger", value: <AgentText inline text={ledger.name ?? "Unnamed"} /> },
        ledger && { term: "Founded", value: formatTime(new Date(ledger.founded), "minute", "UTC") },
        ledger && keyOf("Founding digest", ledger.digest),
        ...(ledger?.authorities ?? []).flatMap(({ id, keys }) =>
          keys.map((key) => keyOf(`Founding key of ${id}`, key)),
        ),
        ...(ledger?.gateKeys ?? []).map(({ key, index }) => keyOf(`Gate key from record ${index}`, key)),
        checkpoint && keyOf(`Root of ${plural(checkpoint.size, "record")}`, checkpoint.root),
        since !== undefined && { term: "Extends", value: `The earlier checkpoint of ${plural(since, "record")}` },
        ...witnesses.map(({ name, size }) => ({
          term: "Witness",
          value: `${name} cosigned ${plural(size, "record")}`,
        })),
      ]}
    />
  );
}

export function VerificationResult({ result }: { result: Verification }): ReactNode {
  const { ok, records, failures, unlisted, asked, notProved } = result;
  return (
    <div className="flex flex-col gap-4">
      {ok ? (
        <Notice tone="success" title={`Verified: ${plural(records, "record")}`}>
          {extentOf(asked)}. The signatures and chains hold, and every verdict follows from the ratified rules.
        </Notice>
      ) : (
        <Notice
          tone="danger"
          title={`Failed: ${plural(failures.length + unlisted, "failure")} in ${plural(records, "record")}`}
        >
          Do not rely on these records. The facts below are only what they claim.
        </Notice>
      )}
      {!ok && <Failures failures={failures} unlisted={unlisted} />}
      <div className="grid gap-x-8 gap-y-4 xl:grid-cols-[3fr_2fr]">
        <Facts result={result} />
        <div className="break-inside-avoid">
          <p className="font-medium">This does not prove</p>
          <ul className="mt-1 flex list-disc flex-col gap-1 pl-4 text-muted">
            {notProved.map((limit) => (
              <li key={limit}>{limit}</li>
            ))}
          </ul>
        </div>
      </div>
    </div>
  );
}
