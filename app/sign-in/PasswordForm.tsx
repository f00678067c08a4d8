"use client";
import type { ReactNode } from "react";
import { ActionError } from "@/components/ui/ActionError.tsx";
import { Button } from "@/components/ui/Button.tsx";
import { Field, Input } from "@/components/ui/Field.tsx";
import { submitted, useSignIn } from "./useSignIn.ts";

export function PasswordForm({ next }: { next: string }): ReactNode {
  const { send, busy, problem } = useSignIn("password", next);
  return (
    // With `post`, a form sent before the page is live does not put the password in the address.
    <form method="post" onSubmit={(event) => send(submitted(event))} className="flex flex-col gap-4">
      <Field label="Your id">
        <Input name="person" required autoComplete="username" autoCapitalize="none" spellCheck={false} />
      </Field>
      <Field label="Password">
        <Input name="password" type="password" required autoComplete="current-password" />
      </Field>
      <ActionError error={problem} />
      <Button type="submit" size="lg" busy={busy}>
        Sign in
      </Button>
    </form>
  );
}
