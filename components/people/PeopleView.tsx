"use client";
import { Check, Minus, Plus } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { PeopleList, PersonRow } from "@/lib/server/auth/list-people.ts";
import { type Permission, titleOf } from "@/lib/server/auth/viewer.ts";
import { removePerson } from "../authority/changes.ts";
import { KeyList } from "../authority/KeyList.tsx";
import { ProposeButton } from "../authority/ProposeButton.tsx";
import { RatificationFacts } from "../authority/RatificationFacts.tsx";
import { InvitationsTable } from "../evidence/InvitationsTable.tsx";
import { RecordTime } from "../evidence/RecordTime.tsx";
import { useApi } from "../hooks/useApi.ts";
import { ProposeDialog } from "../motions/ProposeDialog.tsx";
import { Avatar } from "../ui/Avatar.tsx";
import { Badge, type BadgeTone } from "../ui/Badge.tsx";
import { Card } from "../ui/Card.tsx";
import { Field, Select } from "../ui/Field.tsx";
import { PageHeader } from "../ui/PageHeader.tsx";
import { QueryState } from "../ui/QueryState.tsx";
import { Table, Td, Th, Tr } from "../ui/Table.tsx";
import { AddPerson } from "./AddPerson.tsx";

function RemovePerson({
  person,
  list,
  onClose,
}: {
  person: PersonRow;
  list: PeopleList;
  onClose: () => void;
}): ReactNode {
  const [heir, setHeir] = useState("");
  return (
    <ProposeDialog
      open
      onClose={onClose}
      title={`Remove ${person.name}`}
      description={`Once it is ratified, their sessions end${person.authority ? " and their open votes stop counting" : ""}.`}
      motion={removePerson(person, heir)}
      version={list.version}
    >
      {person.owns.length > 0 && (
        <Field label="New owner of their agents" hint={`They answer for ${person.owns.join(", ")}.`}>
          <Select value={heir} onChange={(event) => setHeir(event.target.value)}>
            <option value="">Nobody</option>
            {list.people
              .filter(({ id }) => id !== person.id)
              .map(({ id, name }) => (
                <option key={id} value={id}>
                  {name}
                </option>
              ))}
          </Select>
        </Field>
      )}
    </ProposeDialog>
  );
}

const PERMISSIONS: [Permission, string][] = [
  ["view", "View"],
  ["review", "Settle, reveal"],
  ["propose", "Propose"],
  ["export", "Export"],
  ["vote", "Vote"],
];

const SIGN_IN: Record<PersonRow["signIn"], [string, BadgeTone]> = {
  password: ["Password", "success"],
  sso: ["Single sign-on", "success"],
  invited: ["Invited", "outline"],
  none: ["Cannot sign in", "warning"],
  demo: ["Demo, one click", "outline"],
};

function Row({ person, list }: { person: PersonRow; list: PeopleList }): ReactNode {
  const [word, tone] = SIGN_IN[person.signIn];
  const replaced = person.replacements?.latest;
  return (
    <Tr>
      <Td>
        <div className="flex items-center gap-2.5">
          <span className="max-sm:hidden">
            <Avatar name={person.name} />
          </span>
          <div className="min-w-0 wrap-anywhere">
            <div className="font-medium">{person.name}</div>
            <div className="text-xs text-muted">
              {titleOf(person)} · {person.id}
            </div>
          </div>
        </div>
      </Td>
      {PERMISSIONS.map(([permission]) => (
        <Td key={permission} className="max-md:hidden">
          {person.can[permission] ? (
            <Check role="img" aria-label="Yes" className="mx-auto size-4" />
          ) : (
            <Minus role="img" aria-label="No" className="mx-auto size-4 text-line-strong" />
          )}
        </Td>
      ))}
      <Td>
        <Badge tone={tone}>{word}</Badge>
        {replaced && (
          <div className="text-xs text-muted">
            Replaced <RecordTime record={replaced} />
          </div>
        )}
      </Td>
      <Td className="text-right">
        <ProposeButton
          variant="ghost"
          size="sm"
          aria-label={`Remove ${person.name}`}
          dialog={(close) => <RemovePerson person={person} list={list} onClose={close} />}
        >
          Remove
        </ProposeButton>
      </Td>
    </Tr>
  );
}

function People({ list }: { list: PeopleList }): ReactNode {
  const authorities = list.people.filter(({ authority }) => authority);
  return (
    <>
      <Card
        flush
        title="Who may do what"
        footer={
          <>
            To let somebody sign in, run <code className="font-mono">holdfast invite ID</code> on the server and send
            them its link. It gives no vote.
          </>
        }
      >
        <Table label="People">
          <thead>
            <tr>
              <Th>Person</Th>
              {PERMISSIONS.map(([permission, label]) => (
                <Th key={permission} className="w-24 text-center max-md:hidden">
                  {label}
                </Th>
              ))}
              <Th>Sign-in</Th>
              <Th>
                <span className="sr-only">Remove</span>
              </Th>
            </tr>
          </thead>
          <tbody>
            {list.people.map((person) => (
              <Row key={person.id} person={person} list={list} />
            ))}
          </tbody>
        </Table>
      </Card>
      <div className="grid items-start gap-5 xl:grid-cols-2">
        <Card flush title="Voting keys" description="By fingerprint. A person has one vote, whichever key signs it.">
          <ul>
            {authorities.map(({ id, name, keys }) => (
              <li key={id} className="flex flex-wrap items-center gap-x-4 gap-y-1 border-b px-4 py-2.5 last:border-b-0">
                <span className="w-32 font-medium wrap-anywhere">{name}</span>
                <KeyList section="authorities" owner={{ id, name }} keys={keys} version={list.version} />
              </li>
            ))}
          </ul>
        </Card>
        <Card title="Ratification" description="How many of them it takes.">
          <RatificationFacts ratification={list.ratification} authorities={authorities.length} />
        </Card>
      </div>
      <div id="invitations">
        <Card
          flush
          title="Invitations"
          description="Whoever uses a link signs in as that person. The ledger cannot tell who held it, so check your own."
          footer={list.hasOlderInvitations && "These are the latest. The oversight report lists those of any period."}
        >
          {list.invitations.length > 0 ? (
            <InvitationsTable rows={list.invitations} />
          ) : (
            <p className="p-4 text-muted">No invitation is on the ledger.</p>
          )}
        </Card>
      </div>
    </>
  );
}

export function PeopleView(): ReactNode {
  const query = useApi("/api/dashboard/people", { live: 10_000 });
  const list = query.data;
  return (
    <>
      <PageHeader
        title="People"
        description="Access comes from the policy, so each change here is a motion."
        actions={
          list && (
            <ProposeButton variant="primary" icon={Plus} dialog={(close) => <AddPerson list={list} onClose={close} />}>
              Add a person
            </ProposeButton>
          )
        }
      />
      <QueryState query={query}>{(loaded) => <People list={loaded} />}</QueryState>
    </>
  );
}
