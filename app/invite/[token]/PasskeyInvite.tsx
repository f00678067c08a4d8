"use client";
import { useMutation } from "@tanstack/react-query";
import { Fingerprint } from "lucide-react";
import { useRouter } from "next/navigation";
import { type ReactNode, useEffect, useRef } from "react";
import { PasskeySignIn } from "@/app/sign-in/PasskeySignIn.tsx";
import { useApiMutation } from "@/components/hooks/useApi.ts";
import { OwnFingerprint, rememberOwnKey } from "@/components/people/OwnFingerprint.tsx";
import { AuthLayout } from "@/components/shell/AuthLayout.tsx";
import { ActionError } from "@/components/ui/ActionError.tsx";
import { Button } from "@/components/ui/Button.tsx";
import { plural } from "@/components/ui/format.ts";
import type { InviteState } from "@/lib/server/auth/passkey-invite-state.ts";

const LOOK_EVERY = 3000;

interface InviteProps {
  invite: InviteState;
  token: string;
  /** The policy's name. */
  policy?: string;
  publicUrl: string;
}

function MakePasskey({ invite: { id, name, newcomer, invitedBy }, token, policy }: InviteProps): ReactNode {
  const router = useRouter();
  const accept = useApiMutation("/api/invite");
  // Kept, so that trying again after a failure leaves no second passkey on the device.
  const made = useRef<string>(undefined);
  const create = useMutation({
    async mutationFn(): Promise<void> {
      const { createPasskey } = await import("@/components/motions/passkeys.ts");
      made.current ??= await createPasskey({ id, name });
      rememberOwnKey(made.current);
      await accept.mutateAsync({ token, key: made.current });
    },
    // The motion may have opened although its answer was lost.
    onError: () => router.refresh(),
  });
  const what = newcomer ? `to ${policy ?? "Holdfast"}, as ${newcomer.access}` : "to add a passkey";
  return (
    <AuthLayout
      title={`Welcome, ${name}`}
      description={`${invitedBy} invites you ${what}. Your id is ${id}.`}
      footer="This link works once. The passkey counts only once the authorities have voted for it."
    >
      <p>Make a passkey on a device of your own. You will sign in with it, and sign what you approve.</p>
      <Button
        variant="primary"
        size="lg"
        icon={Fingerprint}
        busy={create.isPending || create.isSuccess}
        onClick={() => create.mutate()}
      >
        Create a passkey
      </Button>
      <ActionError error={create.error} />
    </AuthLayout>
  );
}

function ProposeAgain({ token }: { token: string }): ReactNode {
  const again = useApiMutation("/api/invite");
  return (
    <>
      <Button variant="primary" size="lg" busy={again.isPending} onClick={() => again.mutate({ token })}>
        Ask for their votes again
      </Button>
      <ActionError error={again.error} />
    </>
  );
}

/** The page of a link from the dashboard, from making a passkey to signing in with it. */
export function PasskeyInvite(props: InviteProps): ReactNode {
  const { invite, token, publicUrl } = props;
  const router = useRouter();
  const isPending = invite.status === "waiting" || invite.status === "lapsed";
  useEffect(() => {
    const timer = isPending ? setInterval(() => document.hidden || router.refresh(), LOOK_EVERY) : undefined;
    return (): void => clearInterval(timer);
  }, [isPending, router]);

  switch (invite.status) {
    case "unused":
      return <MakePasskey {...props} />;
    case "waiting":
      return (
        <AuthLayout
          title="Waiting for votes"
          description={`Motion ${invite.motion} has ${invite.approvals} of ${plural(invite.needed, "approval")}. Until it has them all, the passkey lets nobody in.`}
          footer="You can come back to this link at any time."
        >
          <OwnFingerprint held={invite} />
        </AuthLayout>
      );
    case "lapsed":
      return (
        <AuthLayout
          title="The vote did not finish"
          description="Its time ran out, or the policy changed first. The same passkey can be proposed again."
        >
          <OwnFingerprint held={invite} />
          <ProposeAgain token={token} />
        </AuthLayout>
      );
    case "refused":
      return (
        <AuthLayout
          title="This passkey does not count"
          description={`It was rejected, withdrawn or since removed. Ask ${invite.invitedBy} for a new invite.`}
        />
      );
    case "admitted":
      return (
        <AuthLayout title={`You are in, ${invite.name}`} description="The authorities have voted for the passkey.">
          <PasskeySignIn publicUrl={publicUrl} next="/" />
        </AuthLayout>
      );
  }
}
