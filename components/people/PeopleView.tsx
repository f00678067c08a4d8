"use client";
import { Plus, Send } from "lucide-react";
import type { ReactNode } from "react";
import { listed } from "@/lib/authoring/meaning/change.ts";
import type { PeopleList } from "@/lib/server/auth/list-people.ts";
import { ProposeButton } from "../authority/ProposeButton.tsx";
import { RatificationFacts } from "../authority/RatificationFacts.tsx";
import { InvitationsTable } from "../evidence/InvitationsTable.tsx";
import { useApi } from "../hooks/useApi.ts";
import { useViewer } from "../hooks/useViewer.ts";
import { Card } from "../ui/Card.tsx";
import { Notice } from "../ui/Notice.tsx";
import { PageHeader } from "../ui/PageHeader.tsx";
import { QueryState } from "../ui/QueryState.tsx";
import { AddOwnPasskey } from "./AddOwnPasskey.tsx";
import { AddPerson } from "./AddPerson.tsx";
import { InvitePeople } from "./InvitePeople.tsx";
import { PeopleTable } from "./PeopleTable.tsx";
import { Waiting } from "./Waiting.tsx";

function UnlimitedAuditors({ list }: { list: PeopleList }): ReactNode {
  const names = list.people.flatMap(({ access, authority, hasLeft, period, until, name }) =>
    access === "auditor" && !authority && !hasLeft && !(period && until) ? [name] : [],
  );
  if (names.length === 0) return null;
  return (
    <Notice tone="warning" title={`${listed(names)} ${names.length === 1 ? "lacks" : "lack"} a period or an end date.`}>
      An auditor with no period can export what was recorded at any time, and one with no end date keeps that access.
      Press Change in their row to set both.
    </Notice>
  );
}

function People({ list }: { list: PeopleList }): ReactNode {
  const viewer = useViewer();
  const { people, ratification, invitations, hasOlderInvitations } = list;
  const gone = people.filter(({ hasLeft }) => hasLeft);
  const hasPasskey = people.some(({ id, keys }) => id === viewer.id && keys.some(({ kind }) => kind === "passkey"));
  const ownPasskey = (
    <Card
      id="passkey"
      title={hasPasskey ? "Your passkeys" : "You have no passkey yet"}
      description={
        hasPasskey
          ? "A second one, on another device, keeps you in if you lose the first."
          : "With one you sign in, answer requests and enrol a laptop. The authorities vote on it first."
      }
    >
      <AddOwnPasskey />
    </Card>
  );
  return (
    <>
      {!hasPasskey && ownPasskey}
      <Waiting list={list} />
      {viewer.can.propose && <UnlimitedAuditors list={list} />}
      <Card
        flush
        title="In the policy"
        footer={
          <>
            For a password or single sign-on, run <code className="font-mono">holdfast invite ID</code> on the server
            and send them its link.
          </>
        }
      >
        <PeopleTable label="People" people={people.filter(({ hasLeft }) => !hasLeft)} list={list} />
      </Card>
      {gone.length > 0 && (
        <Card flush title="Left" description="Their end date has come. Lift it to let them back in, or remove them.">
          <PeopleTable label="Left" people={gone} list={list} />
        </Card>
      )}
      <div className={hasPasskey ? "grid items-start gap-5 xl:grid-cols-2" : undefined}>
        <Card
          title="Ratification"
          description="How many authorities it takes. Each has one vote, whichever key signs it."
        >
          <RatificationFacts
            ratification={ratification}
            authorities={people.filter(({ authority }) => authority).length}
          />
        </Card>
        {hasPasskey && ownPasskey}
      </div>
      <Card
        flush
        id="invitations"
        title="Invitations"
        description="Whoever uses a link from the command line signs in as that person. The ledger cannot tell who held it, so check your own."
        footer={hasOlderInvitations && "These are the latest. The oversight report lists those of any period."}
      >
        {invitations.length > 0 ? (
          <InvitationsTable rows={invitations} />
        ) : (
          <p className="p-4 text-muted">No invitation is on the ledger.</p>
        )}
      </Card>
    </>
  );
}

export function PeopleView(): ReactNode {
  const query = useApi("/api/dashboard/people", { live: 5000 });
  const list = query.data;
  return (
    <>
      <PageHeader
        title="People"
        description="Access comes from the policy, so each change here is a motion."
        actions={
          list && (
            <>
              <ProposeButton icon={Plus} dialog={(close) => <AddPerson list={list} onClose={close} />}>
                Add a person
              </ProposeButton>
              <ProposeButton
                variant="primary"
                icon={Send}
                dialog={(close) => <InvitePeople list={list} onClose={close} />}
              >
                Invite people
              </ProposeButton>
            </>
          )
        }
      />
      <QueryState query={query}>{(loaded) => <People list={loaded} />}</QueryState>
    </>
  );
}
