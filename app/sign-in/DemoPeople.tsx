"use client";
import { ChevronRight, LoaderCircle } from "lucide-react";
import type { ReactNode } from "react";
import { ActionError } from "@/components/ui/ActionError.tsx";
import { Avatar } from "@/components/ui/Avatar.tsx";
import { titleOf, type Viewer } from "@/lib/server/auth/viewer.ts";
import { useSignIn } from "./useSignIn.ts";

function dutiesOf({ can, access }: Viewer): string {
  if (can.vote) return "votes on motions, stops agents";
  if (access === "approver") return "answers agents' requests";
  if (can.review) return "settles findings, proposes";
  return can.export ? "exports and verifies evidence" : "reads, and changes nothing";
}

export function DemoPeople({ people, next }: { people: Viewer[]; next: string }): ReactNode {
  const { send, sent, busy, problem } = useSignIn("demo", next);
  return (
    <>
      <ActionError error={problem} />
      <ul className="divide-y overflow-hidden rounded-lg border">
        {people.map((person) => (
          <li key={person.id}>
            <button
              type="button"
              disabled={busy}
              onClick={() => send({ person: person.id })}
              className="flex w-full items-center gap-3 px-3 py-2.5 text-left -outline-offset-2 hover:bg-subtle"
            >
              <Avatar name={person.name} />
              <span className="min-w-0 flex-1">
                <span className="block truncate font-medium">{person.name}</span>
                <span className="block text-xs text-muted">
                  {titleOf(person)}: {dutiesOf(person)}
                </span>
              </span>
              {busy && sent?.person === person.id ? (
                <LoaderCircle className="size-4 animate-spin text-faint" />
              ) : (
                <ChevronRight className="size-4 text-faint" />
              )}
            </button>
          </li>
        ))}
      </ul>
    </>
  );
}
