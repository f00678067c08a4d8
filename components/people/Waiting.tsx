"use client";
import type { ReactNode } from "react";
import type { PeopleList } from "@/lib/server/auth/list-people.ts";
import type { InviteState } from "@/lib/server/auth/passkey-invite-state.ts";
import { extentOf } from "../evidence/extent.ts";
import { useApiMutation } from "../hooks/useApi.ts";
import { useViewer } from "../hooks/useViewer.ts";
import { AwaitedRow } from "../motions/AwaitedRow.tsx";
import { ActionError } from "../ui/ActionError.tsx";
import { Badge } from "../ui/Badge.tsx";
import { Button } from "../ui/Button.tsx";
import { Card } from "../ui/Card.tsx";
import { Time } from "../ui/Time.tsx";
import { inclusive } from "./period.ts";

function InviteRow({ invite }: { invite: InviteState }): ReactNode {
  const { id, name, newcomer, inviter, invitedBy, status, expires } = invite;
  const viewer = useViewer();
  const withdraw = useApiMutation("/api/dashboard/people/invites/[id]/withdrawal", { params: { id } });
  const detail = (
    <>
      {id}, {newcomer ? `as ${newcomer.access}` : "for a passkey"}. Invited by <bdi>{invitedBy}</bdi>.
      {newcomer?.period && ` Will see ${extentOf(inclusive(newcomer.period))}.`}
      {newcomer?.until && (
        <>
          {" "}
          Access ends <Time value={newcomer.until} format="minute" />.
        </>
      )}
      {status === "unused" && (
        <>
          {" "}
          The link expires <Time value={expires} format="relative" />.
        </>
      )}
      {status === "lapsed" && " Its motion expired or was superseded. They can ask again from their link."}
    </>
  );
  return (
    <AwaitedRow title={name} detail={detail} votes={invite.status === "waiting" ? invite : undefined}>
      {status === "unused" && <Badge tone="outline">No passkey yet</Badge>}
      {status === "lapsed" && <Badge tone="warning">Vote not finished</Badge>}
      {(inviter === viewer.id || (viewer.authority && status !== "waiting")) && (
        <Button
          variant="ghost"
          size="sm"
          aria-label={`Withdraw the invite of ${name}`}
          busy={withdraw.isPending}
          onClick={() => withdraw.mutate()}
        >
          Withdraw
        </Button>
      )}
      <ActionError error={withdraw.error} className="basis-full" />
    </AwaitedRow>
  );
}

/** Open invites, and the people and keys that other open motions would add. */
export function Waiting({ list: { invites, awaited, people } }: { list: PeopleList }): ReactNode {
  const shown = new Set(invites.flatMap((invite) => (invite.status === "waiting" ? [invite.motion] : [])));
  const names = new Map(people.map(({ id, name }) => [id, name]));
  const newcomers = awaited.people.filter(({ motion }) => !shown.has(motion));
  const keys = awaited.keys.filter(({ motion, id }) => !shown.has(motion) && names.has(id));
  if (invites.length + newcomers.length + keys.length === 0) return null;
  return (
    <Card flush title="Waiting" description="Nobody here gains anything until their motion is ratified.">
      <ul aria-label="Waiting" className="divide-y">
        {newcomers.map((person) => (
          <AwaitedRow
            key={`${person.motion} ${person.id} ${person.authority}`}
            title={person.name ?? person.id}
            detail={`${person.id}, as ${person.access ?? "authority"}. Proposed by ${person.proposedBy}.`}
            votes={person}
          />
        ))}
        {keys.map((key) => (
          <AwaitedRow
            key={`${key.motion} ${key.key}`}
            title={names.get(key.id)!}
            detail={`${key.id}, for a ${key.kind}. Proposed by ${key.proposedBy}.`}
            votes={key}
          />
        ))}
        {invites.map((invite) => (
          <InviteRow key={invite.id} invite={invite} />
        ))}
      </ul>
    </Card>
  );
}
