"use client";
import { type ReactNode, useSyncExternalStore } from "react";
import { spokenFingerprint } from "@/lib/authoring/spoken-fingerprint.ts";
import { Notice } from "../ui/Notice.tsx";

const subscribeToNothing = (): (() => void) => () => {};
const noteOf = (key: string): string => `holdfast-made ${key}`;

export function rememberOwnKey(key: string): void {
  localStorage.setItem(noteOf(key), "here");
}

/** Only for a key that this browser made. Somebody else may have used the link, and nobody must vouch for their key. */
export function OwnFingerprint({ held }: { held: { key: string; fingerprint: string } }): ReactNode {
  const wasMadeHere = useSyncExternalStore(
    subscribeToNothing,
    () => localStorage.getItem(noteOf(held.key)) !== null,
    () => undefined,
  );
  if (wasMadeHere === undefined) return null;
  if (!wasMadeHere) {
    return (
      <Notice tone="warning" title="That key was not made in this browser.">
        If you made it, find its fingerprint where you did. If you did not, tell an authority before they vote.
      </Notice>
    );
  }
  return (
    <figure className="rounded-lg border bg-subtle px-3 py-2.5">
      <figcaption className="text-xs text-muted">Read this fingerprint to the authorities who vote.</figcaption>
      <p className="mt-1 font-mono font-medium text-balance">{spokenFingerprint(held.fingerprint)}</p>
    </figure>
  );
}
