"use client";
import Link from "next/link";
import type { ReactNode } from "react";
import { useApi, useApiMutation } from "../hooks/useApi.ts";
import { EnrolPasskey } from "../motions/EnrolPasskey.tsx";
import { plural } from "../ui/format.ts";
import { OwnFingerprint, rememberOwnKey } from "./OwnFingerprint.tsx";

/** Makes a passkey for whoever is signed in, whatever their access, and proposes it. Then it shows the votes. */
export function AddOwnPasskey(): ReactNode {
  const awaited = useApi("/api/dashboard/people/own-keys", { live: true }).data?.at(-1);
  const propose = useApiMutation("/api/dashboard/people/own-keys");
  return (
    <div className="flex flex-col gap-3">
      {awaited && (
        <>
          <p role="status">
            A key for you waits for votes:{" "}
            <Link href={`/motions/${awaited.motion}`} className="link">
              motion {awaited.motion}
            </Link>
            , proposed by <bdi>{awaited.proposedBy}</bdi>, has {awaited.approvals} of{" "}
            {plural(awaited.needed, "approval")}.
          </p>
          <OwnFingerprint held={awaited} />
        </>
      )}
      <EnrolPasskey
        isQuiet
        label={awaited ? "Make another instead" : "Add a passkey"}
        onEnrolled={(key) => {
          rememberOwnKey(key);
          return propose.mutateAsync({ key });
        }}
      />
    </div>
  );
}
