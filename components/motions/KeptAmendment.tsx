"use client";
import Link from "next/link";
import { type ReactNode, useMemo, useState, useSyncExternalStore } from "react";
import { Button } from "../ui/Button.tsx";
import { Notice } from "../ui/Notice.tsx";
import { Skeleton } from "../ui/Skeleton.tsx";
import { Time } from "../ui/Time.tsx";
import { AmendmentForm, type AmendmentStart } from "./AmendmentForm.tsx";
import { type AmendmentDraft, KeptDrafts } from "./kept-draft.ts";

interface KeptAmendmentProps extends AmendmentStart {
  /** Names the ledger and the person. */
  owner: string;
  /** Of the link that opened the editor. */
  query: string;
}

function Restored({
  owner,
  query,
  onDiscarded,
  ...start
}: KeptAmendmentProps & { onDiscarded: () => void }): ReactNode {
  const drafts = useMemo(() => new KeptDrafts(owner), [owner]);
  const [found] = useState(() => drafts.all());
  const [isKept, setKept] = useState(true);
  const restored = found.get(query);
  const others = [...found].filter(([other]) => other !== query);

  function change(draft: AmendmentDraft | undefined): void {
    if (!draft) drafts.discard(query);
    setKept(!draft || drafts.keep(query, draft));
  }

  const discard = <Button onClick={() => (drafts.discard(query), onDiscarded())}>Discard it</Button>;
  return (
    <AmendmentForm {...start} restored={restored} onChange={change}>
      {restored && (
        <Notice title="This is the draft that you left here" action={discard}>
          You last edited it <Time value={restored.saved} format="relative" />, and it is kept in this browser.
        </Notice>
      )}
      {others.length > 0 && (
        <Notice title={others.length === 1 ? "You have another draft" : "You have other drafts"}>
          {others.map(([other, { title }]) => (
            <Link key={other} href={`/motions/new?${other}`} prefetch={false} className="link block w-fit py-0.5">
              {title?.trim() || "A draft with no title"}
            </Link>
          ))}
        </Notice>
      )}
      {!isKept && (
        <Notice tone="warning" title="This browser could not keep your draft">
          Its storage is full or switched off. Copy the text before you leave the page.
        </Notice>
      )}
    </AmendmentForm>
  );
}

const never = (): (() => void) => (): void => undefined;

/** The policy's editor, whose draft outlives the page until it is proposed or discarded. */
export function KeptAmendment(props: KeptAmendmentProps): ReactNode {
  // The server cannot know of a draft, and must not show an editor that one would then replace.
  const isInBrowser = useSyncExternalStore(
    never,
    () => true,
    () => false,
  );
  const [round, setRound] = useState(0);
  if (!isInBrowser) return <Skeleton />;
  return <Restored key={`${props.owner} ${round}`} {...props} onDiscarded={() => setRound(round + 1)} />;
}
