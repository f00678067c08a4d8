"use client";
import type { ReactNode } from "react";
import { listed } from "@/lib/authoring/meaning/change.ts";
import { policyToYaml } from "@/lib/authoring/yaml/load.ts";
import { own } from "@/lib/core/records/json.ts";
import type { FoundingView } from "@/lib/server/founding/view.ts";
import { foundingDigest } from "@/lib/services/admin/founding/digest-founding.ts";
import type { Plan } from "@/lib/services/admin/founding/check-plan.ts";
import { AuthLayout } from "../shell/AuthLayout.tsx";
import { Button } from "../ui/Button.tsx";
import { CodeBlock } from "../ui/CodeBlock.tsx";
import { Hash } from "../ui/Hash.tsx";
import { Notice } from "../ui/Notice.tsx";
import { Section } from "../ui/Section.tsx";
import { describeVoting } from "./founders.ts";
import { FounderRow } from "./FounderRow.tsx";
import { useFoundingMove } from "./useFounding.ts";

interface CeremonyProps {
  view: FoundingView;
  plan: Plan;
  error: Error | null;
  onEdit: () => void;
}

export function Ceremony({ view: { founders, charter, isOrganiser }, plan, error, onEdit }: CeremonyProps): ReactNode {
  const found = useFoundingMove();
  const digest = charter && foundingDigest(charter);
  const { sentence, isAlone } = describeVoting(plan, founders.length);
  const waiting = founders.filter(({ key, hasConfirmed }) => (digest ? !hasConfirmed : !key)).map(({ name }) => name);
  const blocker = waiting.length > 0 && `Waiting for ${listed(waiting)} to ${digest ? "confirm" : "enrol a key"}.`;
  const problem = found.error ?? error;
  // The fingerprints shown are those under the digest.
  const seats = founders.map((founder) =>
    charter ? { ...founder, key: own(charter.policy.authorities, founder.id)?.keys[0] } : founder,
  );
  return (
    <AuthLayout
      wide
      title="Enrol the founders"
      description="Each founder makes a passkey, then confirms the founding digest with it. Any change asks everyone to confirm again."
    >
      <Notice tone={isAlone ? "warning" : "info"}>{sentence}</Notice>
      <Section title="Founding digest">
        <div className="flex flex-col gap-1 rounded-lg border bg-subtle p-3">
          {digest && (
            <span data-testid="founding-digest">
              <Hash value={digest} label="the founding digest" full />
            </span>
          )}
          <p className="text-xs text-muted">
            {digest
              ? "Your browser computed this from the policy and keys on this page. Compare it and the fingerprints with the other founders, by voice or in person."
              : "It appears when everyone has a key."}
          </p>
        </div>
        <details>
          <summary className="min-h-6 cursor-pointer font-medium">Read the policy</summary>
          <CodeBlock code={charter ? policyToYaml(charter.policy) : plan.policyText} className="mt-2" />
        </details>
      </Section>
      <Section title="Founders">
        {founders.length > 1 && founders[0]?.link?.includes("//localhost") && (
          <Notice tone="warning" title="These links work only on this machine">
            For other devices, serve behind HTTPS with <code>--public-url</code> before anyone enrols. A passkey works
            only at the address where it was made.
          </Notice>
        )}
        <ul className="divide-y rounded-lg border">
          {seats.map((founder) => (
            <FounderRow key={founder.id} founder={founder} digest={digest} />
          ))}
        </ul>
      </Section>
      {problem && <Notice tone="danger">{problem.message}</Notice>}
      <div className="flex flex-wrap items-center gap-x-3 gap-y-2">
        {isOrganiser && (
          <>
            <Button
              variant="primary"
              size="lg"
              disabled={Boolean(blocker)}
              busy={found.isPending}
              onClick={() => digest && found.mutate({ act: "found", digest })}
            >
              Found the ledger
            </Button>
            <Button size="lg" onClick={onEdit}>
              Edit the plan
            </Button>
          </>
        )}
        <span role="status" className="text-xs wrap-anywhere text-muted">
          {blocker || (isOrganiser ? "This cannot be undone." : "Waiting for the organiser to found the ledger.")}
        </span>
      </div>
    </AuthLayout>
  );
}
