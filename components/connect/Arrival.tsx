"use client";
import { Radio } from "lucide-react";
import { useRouter } from "next/navigation";
import { type ReactNode, useEffect } from "react";
import { trajectoryHref } from "../authority/links.ts";
import { useApi } from "../hooks/useApi.ts";
import { LinkButton } from "../ui/Button.tsx";
import { plural } from "../ui/format.ts";
import { Notice } from "../ui/Notice.tsx";
import { QueryState } from "../ui/QueryState.tsx";
import { Time } from "../ui/Time.tsx";

/** If the ledger had no trajectory when the page was opened, the page turns to the first one. */
export function Arrival({ wasEmpty }: { wasEmpty: boolean }): ReactNode {
  const query = useApi("/api/dashboard/connect", { live: wasEmpty ? 1500 : true });
  const router = useRouter();
  const first = query.data?.first;
  useEffect(() => {
    // Replaced, so that going back does not land here and bounce forward again.
    if (wasEmpty && first !== undefined) router.replace(trajectoryHref(first));
  }, [wasEmpty, first, router]);

  return (
    <QueryState query={query}>
      {({ latest, count }) =>
        latest ? (
          <Notice
            tone="success"
            title={`${plural(count, "trajectory", "trajectories")} so far`}
            action={
              <LinkButton size="sm" href={trajectoryHref(latest.id)}>
                Open the latest
              </LinkButton>
            }
          >
            The latest, by {latest.agent}, started <Time value={latest.started} format="relative" />.
          </Notice>
        ) : (
          <div
            role="status"
            className="flex items-start gap-2.5 rounded-lg border border-accent/25 bg-accent-soft px-3 py-2.5"
          >
            <Radio className="mt-0.5 size-4 text-accent motion-safe:animate-pulse" />
            <div>
              <div className="font-medium">Waiting for the first trajectory</div>
              <div className="text-muted">This page turns to it when it arrives.</div>
            </div>
          </div>
        )
      }
    </QueryState>
  );
}
