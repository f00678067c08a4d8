"use client";
import { useMutation } from "@tanstack/react-query";
import { Fingerprint } from "lucide-react";
import type { ReactNode } from "react";
import { postApi } from "@/components/hooks/api.ts";
import { postAuth } from "@/components/shell/sign-in-client.ts";
import { ActionError } from "@/components/ui/ActionError.tsx";
import { Button } from "@/components/ui/Button.tsx";

/** Signs in, and gives where to go next. */
async function signIn(publicUrl: string, next: string): Promise<string> {
  const { origin, hostname, port, pathname, search } = window.location;
  const home = new URL(publicUrl);
  if (origin !== home.origin) {
    // An agent's link names 127.0.0.1, where browsers have no passkeys.
    if (hostname !== home.hostname && port === home.port) return home.origin + pathname + search;
    throw new Error(`A passkey signs in only at this server's public URL, which is ${home.origin}.`);
  }
  const [{ challenge }, { signToSignIn }] = await Promise.all([
    postApi("/api/challenge", { body: undefined }),
    import("@/components/motions/passkeys.ts"),
  ]);
  await postAuth("callback/passkey", { challenge, assertion: await signToSignIn(challenge) });
  return next;
}

export function PasskeySignIn({ publicUrl, next }: { publicUrl: string; next: string }): ReactNode {
  const { mutate, isPending, isSuccess, error } = useMutation({
    mutationFn: () => signIn(publicUrl, next),
    onSuccess: (url) => window.location.replace(url),
  });
  return (
    <>
      <Button variant="primary" size="lg" icon={Fingerprint} busy={isPending || isSuccess} onClick={() => mutate()}>
        Use a passkey
      </Button>
      <ActionError error={error} />
    </>
  );
}
