"use client";
import { type ReactNode, type SubmitEvent, useState } from "react";
import { submitted, useSignIn } from "@/app/sign-in/useSignIn.ts";
import { ActionError } from "@/components/ui/ActionError.tsx";
import { Button } from "@/components/ui/Button.tsx";
import { Field, Input } from "@/components/ui/Field.tsx";
import { PASSWORD_LENGTH } from "@/lib/server/auth/problems.ts";

export function NewPasswordForm({ person, invite }: { person: string; invite: string }): ReactNode {
  const { send, busy, problem } = useSignIn("invite", "/");
  const [differs, setDiffers] = useState(false);

  function submit(event: SubmitEvent<HTMLFormElement>): void {
    const { password = "", repeated } = submitted(event);
    setDiffers(password !== repeated);
    if (password === repeated) send({ invite, password });
  }

  return (
    <form method="post" onSubmit={submit} className="flex flex-col gap-4">
      <Field label="Your id">
        <Input name="person" value={person} readOnly autoComplete="username" className="read-only:bg-subtle" />
      </Field>
      <Field label="New password" hint={`At least ${PASSWORD_LENGTH.least} characters.`}>
        <Input name="password" type="password" required minLength={PASSWORD_LENGTH.least} autoComplete="new-password" />
      </Field>
      <Field label="Repeat it" error={differs && "The two passwords differ."}>
        <Input name="repeated" type="password" required autoComplete="new-password" />
      </Field>
      <ActionError error={problem} />
      <Button type="submit" variant="primary" size="lg" busy={busy}>
        Set the password and sign in
      </Button>
    </form>
  );
}
