"use client";
import { useMutation } from "@tanstack/react-query";
import { KeyRound } from "lucide-react";
import type { ReactNode } from "react";
import { postAuth } from "@/components/shell/sign-in-client.ts";
import { ActionError } from "@/components/ui/ActionError.tsx";
import { Button } from "@/components/ui/Button.tsx";
import { Or } from "./Or.tsx";

interface SingleSignOnProps {
  name: string;
  publicUrl: string;
  next: string;
  /** Links the provider's account to the person that this invite is for. */
  invite?: string;
}

export function SingleSignOn({ name, publicUrl, next, invite = "" }: SingleSignOnProps): ReactNode {
  const start = useMutation({
    mutationFn: async (): Promise<string> => {
      const { origin, pathname, search } = window.location;
      const home = new URL(publicUrl).origin;
      // The provider sends people back to the public URL, so the cookies of the round trip must be set there.
      return origin === home ? postAuth("signin/oidc", { callbackUrl: next, invite }) : home + pathname + search;
    },
    onSuccess: (url) => window.location.assign(url),
  });
  return (
    <>
      <ActionError error={start.error} />
      <Button size="lg" icon={KeyRound} busy={start.isPending} onClick={() => start.mutate()}>
        Continue with {name}
      </Button>
      <Or />
    </>
  );
}
