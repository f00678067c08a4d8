"use client";
import { LogIn } from "lucide-react";
import type { ReactNode } from "react";
import type { FounderView, FoundingView } from "@/lib/server/founding/view.ts";
import { AuthLayout } from "../shell/AuthLayout.tsx";
import { Avatar } from "../ui/Avatar.tsx";
import { Button } from "../ui/Button.tsx";
import { CodeBlock } from "../ui/CodeBlock.tsx";
import { Notice } from "../ui/Notice.tsx";
import { Section } from "../ui/Section.tsx";
import { FounderLink } from "./FounderRow.tsx";
import { useFoundingMove } from "./useFounding.ts";

export function Founded({ founded, founders }: Required<Pick<FoundingView, "founded" | "founders">>): ReactNode {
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
        description="Each founder's link gives them one invite, within three days. Signing in gives no vote: the key does."
      >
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

function Invite({ founder: { id, name, link } }: { founder: FounderView }): ReactNode {
  const claim = useFoundingMove();
  const setUp = (): void =>
    claim.mutate({ act: "invite", id }, { onSuccess: ({ invite }) => window.location.assign(invite!) });
  return (
    <li aria-label={name} className="flex flex-col gap-2 p-3">
      <div className="flex flex-wrap items-center gap-3">
        <Avatar name={name} />
        <bdi className="min-w-0 flex-1 font-medium wrap-anywhere">{name}</bdi>
        <Button variant={link ? "secondary" : "primary"} icon={LogIn} busy={claim.isPending} onClick={setUp}>
          Set up sign-in here
        </Button>
      </div>
      {claim.error && <Notice tone="danger">{claim.error.message}</Notice>}
      {link && <FounderLink name={name} link={link} />}
    </li>
  );
}
