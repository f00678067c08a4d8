"use client";
import { Check } from "lucide-react";
import { type ReactNode, type SubmitEvent, useState } from "react";
import { fingerprint } from "@/lib/core/crypto/keys.ts";
import type { FounderView } from "@/lib/server/founding/view.ts";
import { confirmationMessage } from "@/lib/services/admin/founding/digest-founding.ts";
import { EnrolPasskey } from "../motions/EnrolPasskey.tsx";
import { signWithPasskey } from "../motions/passkeys.ts";
import { ActionError } from "../ui/ActionError.tsx";
import { Avatar } from "../ui/Avatar.tsx";
import { Badge } from "../ui/Badge.tsx";
import { Button } from "../ui/Button.tsx";
import { CopyButton } from "../ui/CopyButton.tsx";
import { Input } from "../ui/Field.tsx";
import { Hash } from "../ui/Hash.tsx";
import { useFoundingAction } from "./useFounding.ts";

/** One founder: their key, and their confirmation once there is a digest. */
export function FounderRow({ founder, digest }: { founder: FounderView; digest: string | undefined }): ReactNode {
  const { id, name, key, hasConfirmed, isMine, link } = founder;
  const confirm = useFoundingAction();

  function confirmDigest(key: string, digest: string): void {
    confirm.mutate(async () => {
      const signature = key.startsWith("passkey:")
        ? await signWithPasskey(confirmationMessage(digest), [key])
        : undefined;
      return { act: "confirm", id, digest, signature };
    });
  }

  return (
    <li aria-label={name} className="flex gap-3 p-3">
      <Avatar name={name} />
      <div className="flex min-w-0 flex-1 flex-col gap-2">
        <div className="flex min-h-7 flex-wrap items-center justify-between gap-2">
          <p className="min-w-0 wrap-anywhere">
            <bdi className="font-medium">{name}</bdi>{" "}
            {id !== name && <span className="font-mono text-xs text-muted">{id}</span>}
          </p>
          <Badge tone={hasConfirmed ? "success" : key ? "accent" : "neutral"}>
            {hasConfirmed ? "Confirmed" : key ? "Has a key" : "No key yet"}
          </Badge>
        </div>
        {key && (
          <p className="text-xs text-muted">
            Fingerprint <Hash value={fingerprint(key)} label={`the fingerprint of ${name}`} full />
          </p>
        )}
        {isMine && !key && <Enrolment founder={founder} />}
        {isMine && key && digest && !hasConfirmed && (
          <Button
            variant={link ? "secondary" : "primary"}
            icon={Check}
            className="self-start"
            busy={confirm.isPending}
            onClick={() => confirmDigest(key, digest)}
          >
            Confirm the digest
          </Button>
        )}
        <ActionError error={confirm.error} />
        {link && !hasConfirmed && <FounderLink name={name} link={link} />}
        {isMine && key && (
          <details className="text-xs">
            <summary className="min-h-6 cursor-pointer text-muted">Replace this key</summary>
            <Enrolment founder={founder} />
          </details>
        )}
      </div>
    </li>
  );
}

export function FounderLink({ name, link }: { name: string; link: string }): ReactNode {
  return (
    <div className="flex flex-wrap items-center gap-x-2 gap-y-1 text-xs text-muted">
      For their own device, send this privately:
      <span className="flex min-w-40 flex-1 items-center gap-1">
        <Input
          readOnly
          aria-label={`Link for ${name}`}
          value={link}
          onFocus={(event) => event.target.select()}
          className="w-full font-mono"
        />
        <CopyButton value={link} label={`Copy the link for ${name}`} />
      </span>
    </div>
  );
}

function Enrolment({ founder: { id, name } }: { founder: FounderView }): ReactNode {
  const [withPasskey, withFile] = [useFoundingAction(), useFoundingAction()];
  const [pasted, setPasted] = useState<string>();

  function submit(event: SubmitEvent): void {
    event.preventDefault();
    withFile.mutate({ act: "enrol", id, key: pasted ?? "" });
  }

  return (
    <div className="flex flex-wrap items-start gap-2">
      <EnrolPasskey person={{ id, name }} onEnrolled={(key) => withPasskey.mutateAsync({ act: "enrol", id, key })} />
      {pasted === undefined ? (
        <Button variant="ghost" onClick={() => setPasted("")}>
          Use a key file
        </Button>
      ) : (
        <form onSubmit={submit} className="flex min-w-56 flex-1 gap-2">
          <Input
            required
            aria-label={`Public key of ${name}`}
            placeholder="ed25519:… from holdfast keygen"
            value={pasted}
            onChange={(event) => setPasted(event.target.value)}
            className="w-full font-mono"
          />
          <Button type="submit" busy={withFile.isPending}>
            Add
          </Button>
        </form>
      )}
      <ActionError error={withFile.error} className="w-full" />
    </div>
  );
}
