"use client";
import { type ReactNode, type SubmitEvent, useId, useState } from "react";
import type { PeopleList } from "@/lib/server/auth/list-people.ts";
import type { Answer } from "../hooks/routes.ts";
import { useApiMutation } from "../hooks/useApi.ts";
import { Button } from "../ui/Button.tsx";
import { CodeBlock } from "../ui/CodeBlock.tsx";
import { CopyButton } from "../ui/CopyButton.tsx";
import { Dialog } from "../ui/Dialog.tsx";
import { Field, Textarea } from "../ui/Field.tsx";
import { plural } from "../ui/format.ts";
import { Notice } from "../ui/Notice.tsx";
import { Time } from "../ui/Time.tsx";
import { AccessFields, useNewcomer } from "./AccessFields.tsx";
import { lackOf, membersOf } from "./drafts.ts";
import { readInvitees } from "./invitees.ts";

function Links({
  links,
  onClose,
}: {
  links: Answer<"/api/dashboard/people/invites", "POST">;
  onClose: () => void;
}): ReactNode {
  const isOne = links.length === 1;
  const footer = (
    <>
      {!isOne && (
        <span className="mr-auto flex items-center gap-1 text-muted">
          All, for a spreadsheet
          <CopyButton label="Copy all" value={links.map(({ id, url }) => `${id}\t${url}`).join("\n")} />
        </span>
      )}
      <Button variant="primary" onClick={onClose}>
        Done
      </Button>
    </>
  );
  return (
    <Dialog open isHeld onClose={onClose} title={isOne ? "Copy the link now" : "Copy the links now"} footer={footer}>
      <Notice tone="warning" title="A link is shown only this once. Send it to its person alone.">
        It works until <Time value={links[0]!.expires} format="minute" />. Using it proposes their passkey in your name.
      </Notice>
      {new URL(links[0]!.url).hostname === "localhost" && (
        <p className="text-muted">
          A link to localhost opens only on the server&apos;s own machine. To invite a team, serve with{" "}
          <code>--public-url</code> first: a passkey works only at the host name where it was made.
        </p>
      )}
      {links.map(({ id, url }) => (
        <CodeBlock key={id} title={`Link for ${id}`} code={url} />
      ))}
    </Dialog>
  );
}

interface InvitePeopleProps {
  list: PeopleList;
  /** What the list of people starts with. */
  who?: string;
  onClose: () => void;
}

export function InvitePeople({ list, who = "", onClose }: InvitePeopleProps): ReactNode {
  const form = useId();
  const [text, setText] = useState(who);
  const [details, setDetails] = useNewcomer();
  const invite = useApiMutation("/api/dashboard/people/invites");
  if (invite.data) return <Links links={invite.data} onClose={onClose} />;

  const { invitees, problem } = readInvitees(
    text,
    list.people.map(({ id }) => id),
  );
  const idsOf = (listed: boolean): string =>
    invitees.flatMap(({ id, isListed }) => (isListed === listed ? [id] : [])).join(", ");
  const [newcomers, known] = [idsOf(false), idsOf(true)];
  const hint = [newcomers && `New ids: ${newcomers}.`, known && `Already listed, and only to get a passkey: ${known}.`];

  const isComplete = invitees.length > 0 && (newcomers === "" || !lackOf(details));

  function submit(event: SubmitEvent): void {
    event.preventDefault();
    invite.mutate(
      invitees.map(({ id, name, isListed }) =>
        isListed ? { id } : { id, newcomer: { ...membersOf({ ...details, name }), access: details.access } },
      ),
    );
  }

  const footer = (
    <>
      <Button onClick={onClose} disabled={invite.isPending}>
        Cancel
      </Button>
      <Button type="submit" form={form} variant="primary" disabled={!isComplete} busy={invite.isPending}>
        Make {invitees.length > 1 ? plural(invitees.length, "link") : "the link"}
      </Button>
    </>
  );
  return (
    <Dialog
      open
      onClose={onClose}
      isHeld={invite.isPending}
      title="Invite people"
      description="Each gets a link, and makes a passkey with it. They are in once the authorities have voted for it."
      footer={footer}
      error={invite.error}
    >
      <form id={form} onSubmit={submit} className="flex flex-col gap-4">
        <Field
          label="Who"
          error={problem}
          hint={hint.join(" ").trim() || "One on each line: a name, or an id, a comma and a name."}
        >
          <Textarea rows={4} spellCheck={false} value={text} onChange={(event) => setText(event.target.value)} />
        </Field>
        {(newcomers !== "" || known === "") && <AccessFields details={details} onChange={setDetails} />}
      </form>
    </Dialog>
  );
}
