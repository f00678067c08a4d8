"use client";
import Link from "next/link";
import type { ReactNode } from "react";
import { spelled } from "@/lib/authoring/meaning/change.ts";
import { holdCoverage } from "@/lib/services/retention/words.ts";
import type { ErasedTrajectory, Keeping } from "@/lib/services/retention/read-retention.ts";
import { useApi } from "../hooks/useApi.ts";
import { AgentText } from "../ui/AgentText.tsx";
import { LinkButton } from "../ui/Button.tsx";
import { Notice } from "../ui/Notice.tsx";
import { Time } from "../ui/Time.tsx";

interface Kept {
  on: "trajectory" | "agent";
  id: string;
}

function useKeeping({ on, id }: Kept): Keeping | undefined {
  return useApi("/api/dashboard/retention/holds", { query: { on, id }, live: true }).data;
}

function ErasedBy({ erased: { motion, max, time } }: { erased: ErasedTrajectory }): ReactNode {
  return (
    <>
      {motion ? (
        <Link href={`/motions/${motion}`} className="link">
          Motion {motion}
        </Link>
      ) : (
        <Link href="/retention" className="link">
          Retention
        </Link>
      )}{" "}
      erased it on <Time value={time} format="minute" />
      {max && `, under a limit of ${spelled(max)}`}.{" "}
    </>
  );
}

/** A sentence on what erased a trajectory. */
export function WhatErased({ trajectory }: { trajectory: string }): ReactNode {
  const erased = useKeeping({ on: "trajectory", id: trajectory })?.erased;
  return erased && <ErasedBy erased={erased} />;
}

/** A fact for a trajectory's heading. */
export function KeptUntil({ trajectory }: { trajectory: string }): ReactNode {
  const due = useKeeping({ on: "trajectory", id: trajectory })?.due;
  return (
    due && (
      <span>
        Kept until <Time value={due} format="minute" />
      </span>
    )
  );
}

/** The holds on a trajectory or an agent, or what erased the trajectory. */
export function KeepingNotices(kept: Kept): ReactNode {
  const { holds = [], isHeldOtherwise, erased } = useKeeping(kept) ?? {};
  return (
    <>
      {erased && (
        <Notice title="Its content is gone.">
          <ErasedBy erased={erased} />
          The records, and what they prove, remain.
        </Notice>
      )}
      {holds.map(({ id, target, name, time, reason }) => (
        <Notice
          key={id}
          title={`Hold ${id} keeps ${kept.on === "agent" ? "its trajectories" : "it"} from being erased.`}
          action={
            <LinkButton size="sm" href={`/retention#${id}`}>
              Open hold {id}
            </LinkButton>
          }
        >
          <bdi>{name}</bdi> placed it <Time value={time} format="relative" />
          {"trajectory" in target ? "." : `, on ${holdCoverage(target)}.`} {reason && <AgentText text={reason} />}
        </Notice>
      ))}
      {isHeldOtherwise && holds.length === 0 && <Notice title="A hold keeps it from being erased." />}
    </>
  );
}
