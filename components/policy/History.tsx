"use client";
import Link from "next/link";
import { type ReactNode, useState } from "react";
import type { VersionView } from "@/lib/services/policy/list-versions.ts";
import { useApi } from "../hooks/useApi.ts";
import { DiffView } from "../motions/DiffView.tsx";
import { DirectionBadge, MeaningList } from "../motions/Meaning.tsx";
import { Button } from "../ui/Button.tsx";
import { Card } from "../ui/Card.tsx";
import { Hash } from "../ui/Hash.tsx";
import { QueryState } from "../ui/QueryState.tsx";
import { Time } from "../ui/Time.tsx";

const NAMES = new Intl.ListFormat("en-GB");

function Version({ view, ledger }: { view: VersionView; ledger: string }): ReactNode {
  const { version, time, motion, proposer, ratifiedBy, meaning, diff } = view;
  const people = NAMES.format(ratifiedBy.map(({ name }) => name));
  const mover = proposer && ("agent" in proposer ? `the agent ${proposer.agent}` : proposer.person);
  return (
    <div className="grid items-start gap-4 xl:grid-cols-2">
      <Card
        title={`Version ${version}`}
        description={
          <>
            {meaning ? `Ratified by ${people}` : `Founded with ${people} as authorities`} on <Time value={time} />
            {mover && `. Proposed by ${mover}`}
          </>
        }
        actions={
          meaning && (
            <>
              <DirectionBadge direction={meaning.direction} />
              <Link href={`/motions/${motion}`} className="link">
                Motion {motion}
              </Link>
            </>
          )
        }
      >
        <div>
          {meaning ? (
            <MeaningList meaning={meaning} />
          ) : (
            <>
              <span className="text-muted">Founding digest</span> <Hash value={ledger} label="founding digest" full />
            </>
          )}
        </div>
      </Card>
      {diff && diff.length > 0 && <DiffView hunks={diff} />}
    </div>
  );
}

/** The versions below `before`. A version never changes, so nothing here is polled. */
export function History({ before }: { before: number }): ReactNode {
  const query = useApi("/api/dashboard/policy/history", { query: { before } });
  const [showsEarlier, setShowsEarlier] = useState(false);
  return (
    <QueryState query={query}>
      {({ versions, next, ledger }) => (
        <>
          {versions.map((view) => (
            <Version key={view.version} view={view} ledger={ledger} />
          ))}
          {next !== undefined && showsEarlier && <History before={next} />}
          {next !== undefined && !showsEarlier && (
            <Button className="self-start" onClick={() => setShowsEarlier(true)}>
              Show earlier versions
            </Button>
          )}
        </>
      )}
    </QueryState>
  );
}
