"use client";
import { type ReactNode, type SubmitEvent, useState } from "react";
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
  const propose = useProposeMotion();

  function submit(event: SubmitEvent): void {
    event.preventDefault();
    if (draft) propose.mutate({ request: { ...draft, title: title.trim(), reason, cites: words.cites }, version });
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
              onChange={(event) => setTitle(event.target.value)}
            />
          </Field>
          <Field label="Reason" hint="Nothing changes until the authorities ratify it.">
            <Textarea maxLength={20_000} value={reason} onChange={(event) => setReason(event.target.value)} />
          </Field>
          {preview.error && !propose.error && <Notice tone="danger">{preview.error.message}</Notice>}
          <ActionError error={propose.error} />
          <div className="flex flex-wrap items-center gap-x-3 gap-y-2">
            <Button
              type="submit"
              variant="primary"
              size="lg"
              disabled={!draft}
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
