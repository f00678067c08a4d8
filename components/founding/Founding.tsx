"use client";
import { Fingerprint, LogIn } from "lucide-react";
import { type ReactNode, useState } from "react";
import { listed } from "@/lib/authoring/meaning/change.ts";
import { policyToYaml } from "@/lib/authoring/yaml/load.ts";
import { own } from "@/lib/core/records/json.ts";
import type { FounderView, FoundingView } from "@/lib/server/founding/view.ts";
import type { Plan } from "@/lib/services/admin/founding/check-plan.ts";
import { foundingDigest } from "@/lib/services/admin/founding/digest-founding.ts";
import { AuthLayout } from "../shell/AuthLayout.tsx";
import { ActionError } from "../ui/ActionError.tsx";
import { Avatar } from "../ui/Avatar.tsx";
import { Button, LinkButton } from "../ui/Button.tsx";
import { CodeBlock } from "../ui/CodeBlock.tsx";
import { Hash } from "../ui/Hash.tsx";
import { Notice } from "../ui/Notice.tsx";
import { Section } from "../ui/Section.tsx";
import { Skeleton } from "../ui/Skeleton.tsx";
import { FounderLink, FounderRow } from "./FounderRow.tsx";
import { describeVoting } from "./founders.ts";
import { PlanForm } from "./PlanForm.tsx";
import { useFoundingAction, useFoundingToken, useFoundingView } from "./useFounding.ts";

interface CeremonyProps {
  view: FoundingView;
  plan: Plan;
  error: Error | null;
  onEdit: () => void;
}

function SigningStage({ view: { founders, charter, isOrganiser }, plan, error, onEdit }: CeremonyProps): ReactNode {
  const found = useFoundingAction();
  const digest = charter && foundingDigest(charter);
  const { sentence, isAlone } = describeVoting(plan, founders.length);
  const waiting = founders.filter(({ key, hasConfirmed }) => (digest ? !hasConfirmed : !key)).map(({ name }) => name);
  const blocker = waiting.length > 0 && `Waiting for ${listed(waiting)} to ${digest ? "confirm" : "enrol a key"}.`;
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
      {error && !found.error && <Notice tone="danger">{error.message}</Notice>}
      <ActionError error={found.error} />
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

function Founded({ founded, founders }: Required<Pick<FoundingView, "founded" | "founders">>): ReactNode {
  return (
    <AuthLayout wide title="The ledger is founded" description="From now on, its policy changes only by signed votes.">
      <Section
        title="Keep these"
        description="Store them away from this server, and give them to each auditor. With them, anyone can check this ledger without trusting it."
      >
        <CodeBlock title="Verifier key" code={founded.verifierKey} />
        <CodeBlock title="Founding digest" code={founded.digest} />
      </Section>
      <Section
        title="Sign in"
        description="A founder's passkey signs them in. For a password or single sign-on, use their link within three days."
      >
        {founders.some(({ isMine, key }) => isMine && key?.startsWith("passkey:")) && (
          <LinkButton href="/sign-in" variant="primary" size="lg" icon={Fingerprint} className="self-start">
            Sign in with your passkey
          </LinkButton>
        )}
        <ul className="divide-y rounded-lg border">
          {founders
            .filter(({ isMine }) => isMine)
            .map((founder) => (
              <Invite key={founder.id} founder={founder} />
            ))}
        </ul>
      </Section>
    </AuthLayout>
  );
}

function Invite({ founder: { id, name, key, link } }: { founder: FounderView }): ReactNode {
  const claim = useFoundingAction();
  const setUp = (): void =>
    claim.mutate({ act: "invite", id }, { onSuccess: ({ invite }) => window.location.assign(invite!) });
  return (
    <li aria-label={name} className="flex flex-col gap-2 p-3">
      <div className="flex flex-wrap items-center gap-3">
        <Avatar name={name} />
        <bdi className="min-w-0 flex-1 font-medium wrap-anywhere">{name}</bdi>
        <Button
          variant={link || key?.startsWith("passkey:") ? "secondary" : "primary"}
          icon={LogIn}
          busy={claim.isPending}
          onClick={setUp}
        >
          Set up sign-in here
        </Button>
      </div>
      <ActionError error={claim.error} />
      {link && <FounderLink name={name} link={link} />}
    </li>
  );
}

export function Founding({ isFounded }: { isFounded: boolean }): ReactNode {
  const token = useFoundingToken();
  const { data: view, error } = useFoundingView(token);
  const [isEditing, setEditing] = useState(false);
  if (!view && token !== "" && !error) {
    return (
      <AuthLayout title="Found a ledger">
        <Skeleton />
      </AuthLayout>
    );
  }
  if (!view && isFounded) {
    return (
      <AuthLayout
        title="This ledger is already founded"
        description="Its policy and its people change only by amendment."
      >
        <LinkButton href="/sign-in" size="lg">
          Go to sign-in
        </LinkButton>
      </AuthLayout>
    );
  }
  if (!view) {
    return (
      <AuthLayout
        title="No ledger is founded here yet"
        description="Founding names the people who govern this gate, so it takes a private link."
      >
        {error && <Notice tone="danger">{error.message}</Notice>}
        <p>
          Open the link that <code>holdfast serve</code> printed when it started. Or found the ledger from a terminal,
          with <code>holdfast init</code>.
        </p>
      </AuthLayout>
    );
  }
  if (view.founded) return <Founded founded={view.founded} founders={view.founders} />;
  if (!view.plan || isEditing)
    return <PlanForm plan={view.plan} seats={view.founders} starter={view.starter} onDone={() => setEditing(false)} />;
  return <SigningStage view={view} plan={view.plan} error={error} onEdit={() => setEditing(true)} />;
}
