"use client";
import { useRouter } from "next/navigation";
import { type ReactNode, type SubmitEvent, useState } from "react";
import { describeUndone } from "@/lib/authoring/describe-undone.ts";
import type { JsonObject } from "@/lib/core/records/json.ts";
import type { MotionText } from "@/lib/core/records/motion.ts";
import type { MotionDraft } from "@/lib/services/motions/preview-draft.ts";
import { ActionError } from "../ui/ActionError.tsx";
import { Button } from "../ui/Button.tsx";
import { Card } from "../ui/Card.tsx";
import { Field, Input, Textarea } from "../ui/Field.tsx";
import { Notice } from "../ui/Notice.tsx";
import { DiffView } from "./DiffView.tsx";
import { ImpactView, isUnfinished } from "./ImpactView.tsx";
import { fitTitle, TITLE_LENGTH } from "./titles.ts";
import { useDraftQuery } from "./useDraftQuery.ts";
import { useProposeMotion } from "./useProposeMotion.ts";
import { WhatItDoes } from "./WhatItDoes.tsx";

interface DraftFrameProps {
  draft: MotionDraft | undefined;
  /** Why there is no draft to propose. */
  lacking: string;
  words: Partial<MotionText>;
  /** The title until the person writes one. */
  suggestedTitle?: string;
  version?: number;
  onWords?: (words: Partial<Pick<MotionText, "title" | "reason">>) => void;
  /** Gets the patch that puts back the latest ratified changes, where the draft would undo them. */
  onCatchUp?: (patch: JsonObject) => void;
  onProposed?: () => void;
  /** The controls that make the draft. */
  children: ReactNode;
}

/** A draft's controls and words on one side, and on the other what its reviewers will see. */
export function DraftFrame({
  draft,
  lacking,
  words,
  suggestedTitle = "",
  version,
  onWords,
  onCatchUp,
  onProposed,
  children,
}: DraftFrameProps): ReactNode {
  const [written, setTitle] = useState(words.title);
  const [reason, setReason] = useState(words.reason ?? "");
  const title = written ?? fitTitle(suggestedTitle);
  const preview = useDraftQuery("/api/dashboard/motions/preview", draft, { version });
  const hasDiff = Boolean(preview.data?.diff.length);
  const impact = useDraftQuery("/api/dashboard/motions/impact", hasDiff ? draft : undefined, {
    query: { first: words.cites?.[0]?.trajectory },
    pause: 700,
    version,
    hasMore: isUnfinished,
  });
  const router = useRouter();
  const propose = useProposeMotion(({ id }) => {
    onProposed?.();
    router.push(`/motions/${id}`);
  });
  // An old copy that was pasted in looks like any other edit, so what it would undo has to be confirmed.
  const behind = onCatchUp && preview.data?.behind;
  const undoing = behind && describeUndone(behind.undone).join("\n");
  const [confirmed, setConfirmed] = useState<string>();
  const isReady = draft && (!onCatchUp || preview.isCurrent) && (!undoing || confirmed === undoing);

  function submit(event: SubmitEvent): void {
    event.preventDefault();
    if (isReady) propose.mutate({ request: { ...draft, title: title.trim(), reason, cites: words.cites }, version });
  }

  return (
    <form onSubmit={submit} className="grid items-start gap-4 xl:grid-cols-2 xl:grid-rows-[auto_1fr]">
      <div className="flex min-w-0 flex-col gap-4">{children}</div>
      <div className="flex min-w-0 flex-col gap-4 xl:row-span-2">
        {draft && preview.data ? (
          <>
            <WhatItDoes body={draft} meaning={preview.data.meaning} />
            {hasDiff && <DiffView hunks={preview.data.diff} />}
            {hasDiff && <ImpactView impact={impact.isCurrent ? impact.data : undefined} error={impact.error} />}
          </>
        ) : (
          <Card title="What it does">
            <p className="text-muted">{draft ? (preview.error?.message ?? "Reading the change…") : lacking}</p>
          </Card>
        )}
      </div>
      <Card>
        <div className="flex flex-col gap-4">
          <Field label="Title">
            <Input
              required
              pattern=".*\S.*"
              maxLength={TITLE_LENGTH}
              value={title}
              onChange={({ target }) => {
                setTitle(target.value);
                onWords?.({ title: target.value });
              }}
            />
          </Field>
          <Field label="Reason" hint="Nothing changes until the authorities ratify it.">
            <Textarea
              maxLength={20_000}
              value={reason}
              onChange={({ target }) => {
                setReason(target.value);
                onWords?.({ reason: target.value });
              }}
            />
          </Field>
          {behind && (
            <Notice
              tone="warning"
              title="This undoes what was ratified last"
              action={
                <Button disabled={!preview.isCurrent} onClick={() => onCatchUp(behind.catchUp)}>
                  Keep those changes
                </Button>
              }
            >
              <span className="whitespace-pre-line">{undoing}</span>
              <label className="mt-1 flex min-h-6 items-center gap-2 text-ink">
                <input
                  type="checkbox"
                  className="size-4 accent-accent"
                  checked={confirmed === undoing}
                  onChange={({ target }) => setConfirmed(target.checked ? undoing : undefined)}
                />
                I mean to undo this
              </label>
            </Notice>
          )}
          {preview.error && !propose.error && <Notice tone="danger">{preview.error.message}</Notice>}
          <ActionError error={propose.error} />
          <div className="flex flex-wrap items-center gap-x-3 gap-y-2">
            <Button
              type="submit"
              variant="primary"
              size="lg"
              disabled={!isReady}
              busy={propose.isPending || propose.isSuccess}
            >
              Propose
            </Button>
            {!draft && <span className="text-xs text-muted">{lacking}</span>}
          </div>
        </div>
      </Card>
    </form>
  );
}
