"use client";
import Link from "next/link";
import { type ReactNode, useState, useSyncExternalStore } from "react";
import type { Replacements } from "@/lib/server/auth/replacements.ts";
import { RecordTime } from "../evidence/RecordTime.tsx";
import { Button } from "../ui/Button.tsx";
import { Notice } from "../ui/Notice.tsx";

const subscribeToNothing = (): (() => void) => () => {};

/** It is dismissed in one browser only, so whoever took the sign-in cannot dismiss it for its owner. */
export function ReplacedSignIn({ replacements: { count, latest } }: { replacements: Replacements }): ReactNode {
  const [key, seen] = [`holdfast-replaced-${latest.invited}`, `${latest.index} ${latest.prev}`];
  const wasDismissed = useSyncExternalStore(
    subscribeToNothing,
    () => localStorage.getItem(key) === seen,
    () => false,
  );
  const [isDismissed, setDismissed] = useState(false);
  if (wasDismissed || isDismissed) return null;
  const dismiss = (): void => {
    localStorage.setItem(key, seen);
    setDismissed(true);
  };
  return (
    <Notice
      banner
      tone="warning"
      className="print:hidden"
      title={`An invitation replaced your sign-in${count > 1 ? ` ${count} times` : ""}.`}
      action={
        <Button size="sm" onClick={dismiss}>
          Dismiss
        </Button>
      }
    >
      {count > 1 ? "The last" : "It"} was made on <RecordTime record={latest} />. If you did not ask for{" "}
      {count > 1 ? "each" : "it"}, somebody may have acted in your name: tell an authority.{" "}
      <Link href="/people#invitations" className="link">
        See the invitations
      </Link>
    </Notice>
  );
}
