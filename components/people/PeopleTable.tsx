"use client";
import { Pencil, Send, UserMinus } from "lucide-react";
import type { ReactNode } from "react";
import type { PeopleList, PersonRow } from "@/lib/server/auth/list-people.ts";
import { titleOf } from "@/lib/server/auth/viewer.ts";
import { KeyList } from "../authority/KeyList.tsx";
import { ProposeButton } from "../authority/ProposeButton.tsx";
import { extentOf } from "../evidence/extent.ts";
import { RecordTime } from "../evidence/RecordTime.tsx";
import { Avatar } from "../ui/Avatar.tsx";
import { Badge, type BadgeTone } from "../ui/Badge.tsx";
import { Table, Td, Th, Tr } from "../ui/Table.tsx";
import { Time } from "../ui/Time.tsx";
import { ChangePerson } from "./ChangePerson.tsx";
import { InvitePeople } from "./InvitePeople.tsx";
import { inclusive } from "./period.ts";
import { RemovePerson } from "./RemovePerson.tsx";
import { WithPolicy } from "./WithPolicy.tsx";

interface RowProps {
  person: PersonRow;
  list: PeopleList;
}

const SIGN_IN: Record<PersonRow["signIn"], [string, BadgeTone]> = {
  password: ["Password", "success"],
  sso: ["Single sign-on", "success"],
  invited: ["Invited", "outline"],
  none: ["Cannot sign in", "warning"],
  demo: ["Demo, one click", "outline"],
};

function SignIn({ person: { signIn, keys, otherKeys, replacements, hasLeft } }: { person: PersonRow }): ReactNode {
  if (hasLeft) return <span className="text-faint">Ended</span>;
  const [word, tone] = SIGN_IN[signIn];
  const hasPasskey = [...keys, ...otherKeys].some(({ kind }) => kind === "passkey");
  return (
    <>
      <div className="flex flex-wrap gap-1">
        {hasPasskey && <Badge tone="success">Passkey</Badge>}
        {(signIn !== "none" || !hasPasskey) && <Badge tone={tone}>{word}</Badge>}
      </div>
      {replacements && (
        <div className="text-xs text-muted">
          Replaced <RecordTime record={replacements.latest} />
        </div>
      )}
    </>
  );
}

function Access({ person }: { person: PersonRow }): ReactNode {
  const { until, period, access, authority, hasLeft } = person;
  const lacks =
    access === "auditor" && !authority && !hasLeft ? [period ? [] : "period", until ? [] : "end date"].flat() : [];
  return (
    <div>
      {titleOf(person)}
      {period && <div className="text-xs text-muted">Sees {extentOf(inclusive(period))}</div>}
      {until && (
        <div className="text-xs text-muted">
          {hasLeft ? "Left" : "Until"} <Time value={until} format="minute" />
        </div>
      )}
      {lacks.length > 0 && <div className="text-xs text-warning">No {lacks.join(" or ")}</div>}
    </div>
  );
}

function Teams({ teams }: { teams: string[] }): ReactNode {
  return (
    <div className="flex flex-wrap gap-1">
      {teams.length === 0 && <span className="text-xs text-muted">Own agents only</span>}
      {teams.map((team) => (
        <Badge key={team}>{team}</Badge>
      ))}
    </div>
  );
}

function Actions({ person: { id, name, hasLeft }, list }: RowProps): ReactNode {
  const look = { variant: "ghost", size: "sm" } as const;
  return (
    <div className="flex justify-end gap-0.5">
      {!hasLeft && (
        <ProposeButton
          {...look}
          icon={Send}
          title="Invite to add a passkey"
          aria-label={`Invite ${name} to add a passkey`}
          dialog={(close) => <InvitePeople list={list} who={id} onClose={close} />}
        >
          <span className="max-xl:hidden">Invite</span>
        </ProposeButton>
      )}
      <ProposeButton
        {...look}
        icon={Pencil}
        title="Change access, period, end date or teams"
        aria-label={`Change ${name}`}
        dialog={(close) => <WithPolicy dialog={ChangePerson} id={id} onClose={close} />}
      >
        <span className="max-xl:hidden">Change</span>
      </ProposeButton>
      <ProposeButton
        {...look}
        icon={UserMinus}
        title="Remove"
        aria-label={`Remove ${name}`}
        dialog={(close) => <WithPolicy dialog={RemovePerson} id={id} onClose={close} />}
      >
        <span className="max-xl:hidden">Remove</span>
      </ProposeButton>
    </div>
  );
}

function Row({ person, list }: RowProps): ReactNode {
  const { id, name, authority, teams, keys } = person;
  return (
    <Tr className="max-lg:flex max-lg:flex-wrap max-lg:items-center max-lg:gap-x-3 max-lg:gap-y-1 max-lg:px-4 max-lg:py-2.5 max-lg:*:h-auto max-lg:*:p-0!">
      <Td className="max-lg:-order-2 max-lg:min-w-0 max-lg:basis-[calc(100%-7rem)]">
        <div className="flex items-center gap-2.5">
          <Avatar name={name} />
          <div className="min-w-0 wrap-anywhere">
            <bdi className="font-medium">{name}</bdi>
            <div className="text-xs text-muted">{id}</div>
          </div>
        </div>
      </Td>
      <Td>
        <Access person={person} />
      </Td>
      <Td className="max-lg:empty:hidden">{teams && <Teams teams={teams} />}</Td>
      <Td>
        <SignIn person={person} />
      </Td>
      <Td className="max-lg:basis-full">
        <KeyList
          section={authority ? "authorities" : "people"}
          owner={{ id, name }}
          keys={keys}
          version={list.version}
        />
        {person.otherKeys.length > 0 && (
          <>
            <div className="text-xs text-muted">These sign in, and do not vote:</div>
            <KeyList section="people" owner={{ id, name }} keys={person.otherKeys} version={list.version} />
          </>
        )}
      </Td>
      <Td className="max-lg:-order-1 max-lg:min-w-24 max-lg:flex-1">
        <Actions person={person} list={list} />
      </Td>
    </Tr>
  );
}

export function PeopleTable({
  label,
  people,
  list,
}: {
  label: string;
  people: PersonRow[];
  list: PeopleList;
}): ReactNode {
  return (
    <Table label={label}>
      <thead className="max-lg:hidden">
        <tr>
          {["Person", "Access", "Teams", "Sign-in", "Keys"].map((title) => (
            <Th key={title}>{title}</Th>
          ))}
          <Th>
            <span className="sr-only">Actions</span>
          </Th>
        </tr>
      </thead>
      <tbody>
        {people.map((person) => (
          <Row key={person.id} person={person} list={list} />
        ))}
      </tbody>
    </Table>
  );
}
