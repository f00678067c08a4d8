import type { Metadata } from "next";
import type { ReactNode } from "react";
import { SingleSignOn } from "@/app/sign-in/SingleSignOn.tsx";
import { AuthLayout } from "@/components/shell/AuthLayout.tsx";
import { LinkButton } from "@/components/ui/Button.tsx";
import { requireFounded } from "@/lib/server/auth/current.ts";
import { invitedViewer } from "@/lib/server/auth/invites.ts";
import { oidcSettings } from "@/lib/server/auth/oidc-settings.ts";
import { inviteOfToken } from "@/lib/server/auth/passkey-invite-state.ts";
import { describeProblem } from "@/lib/server/auth/problems.ts";
import { titleOf } from "@/lib/server/auth/viewer.ts";
import { NewPasswordForm } from "./NewPasswordForm.tsx";
import { PasskeyInvite } from "./PasskeyInvite.tsx";

export const metadata: Metadata = { title: "Set up sign-in" };

export default async function InvitePage({ params }: { params: Promise<{ token: string }> }): Promise<ReactNode> {
  const founded = await requireFounded();
  const { token } = await params;
  const invite = await inviteOfToken(founded, token);
  if (invite) {
    const policy = founded.ledger.head.governance.policy.name;
    return <PasskeyInvite invite={invite} token={token} policy={policy} publicUrl={founded.settings.publicUrl} />;
  }
  const person = await invitedViewer(founded, token);
  if (!person) {
    return (
      <AuthLayout title="This link no longer works" description={describeProblem("bad_invite")}>
        <LinkButton href="/sign-in" size="lg">
          Go to sign-in
        </LinkButton>
      </AuthLayout>
    );
  }
  const oidc = oidcSettings(process.env);
  return (
    <AuthLayout
      title={`Welcome, ${person.name}`}
      description={`The policy gives you ${titleOf(person).toLowerCase()} access. Set up how you sign in.`}
      footer="This link works once. It gives no vote: a vote is signed with a key that the policy names."
    >
      {oidc && <SingleSignOn name={oidc.name} publicUrl={founded.settings.publicUrl} next="/" invite={token} />}
      <NewPasswordForm person={person.id} invite={token} />
    </AuthLayout>
  );
}
