"use client";
import { useMutation } from "@tanstack/react-query";
import { KeyRound } from "lucide-react";
import { type ReactNode, useContext } from "react";
import { ViewerContext } from "../hooks/useViewer.ts";
import { ActionError } from "../ui/ActionError.tsx";
import { Button } from "../ui/Button.tsx";
import { Hash } from "../ui/Hash.tsx";

interface EnrolPasskeyProps {
  /** Gets a `passkey:…` key. Nothing is stored: the key counts only once the policy names it. */
  onEnrolled: (key: string) => void | Promise<unknown>;
  /** Whose passkey it is, for the device's list. The default is the viewer. */
  person?: { id: string; name: string };
  label?: string;
  /** For a caller that shows the fingerprint itself. */
  isQuiet?: boolean;
}

export function EnrolPasskey({
  onEnrolled,
  person,
  label = "Create a passkey",
  isQuiet,
}: EnrolPasskeyProps): ReactNode {
  const viewer = useContext(ViewerContext);
  const enrol = useMutation({
    async mutationFn(): Promise<string> {
      const [{ createPasskey }, { fingerprint }] = await Promise.all([
        import("./passkeys.ts"),
        import("@/lib/core/crypto/keys.ts"),
      ]);
      const key = await createPasskey(person ?? viewer ?? { id: "authority", name: "Authority" });
      await onEnrolled(key);
      return fingerprint(key);
    },
  });
  return (
    <div className="flex flex-col gap-2">
      <div className="flex flex-wrap items-center gap-x-3 gap-y-1">
        <Button icon={KeyRound} busy={enrol.isPending} onClick={() => enrol.mutate()}>
          {label}
        </Button>
        {enrol.data && !isQuiet && (
          <span role="status" className="text-xs text-muted">
            Made, with fingerprint <Hash value={enrol.data} label="fingerprint" />
          </span>
        )}
      </div>
      <ActionError error={enrol.error} />
    </div>
  );
}
