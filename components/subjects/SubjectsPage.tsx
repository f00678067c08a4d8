"use client";
import { Search } from "lucide-react";
import { type ReactNode, type SubmitEvent, useState } from "react";
import { WHO_MAY } from "@/lib/server/auth/viewer.ts";
import type { SubjectReview } from "@/lib/services/subjects/review-subject.ts";
import { countTrajectories, extentPhrase, ONLY_IN_SIGHT } from "@/lib/services/subjects/words.ts";
import { useApiMutation } from "../hooks/useApi.ts";
import { useViewer } from "../hooks/useViewer.ts";
import { ActionError } from "../ui/ActionError.tsx";
import { AgentText } from "../ui/AgentText.tsx";
import { Button, LinkButton } from "../ui/Button.tsx";
import { Card } from "../ui/Card.tsx";
import { Field, Input } from "../ui/Field.tsx";
import { Notice } from "../ui/Notice.tsx";
import { PageHeader } from "../ui/PageHeader.tsx";
import { EraseStep } from "./EraseStep.tsx";
import { ExportStep } from "./ExportStep.tsx";
import { Lookups } from "./Lookups.tsx";
import { SubjectTrajectories } from "./SubjectTrajectories.tsx";

export function SubjectsPage(): ReactNode {
  const { can, limits } = useViewer();
  return (
    <>
      <PageHeader
        title="Subjects"
        description="Answer one person's request to see their data, or to have it erased."
        actions={<LinkButton href="/motions?kind=erasure">Erasures and receipts</LinkButton>}
      />
      {can.subjects ? <Steps /> : <Notice>{WHO_MAY.subjects}</Notice>}
      {(can.subjects || !limits) && <Lookups />}
    </>
  );
}

/** The reference is kept in this component alone, and never in the address. */
function Steps(): ReactNode {
  const [typed, setTyped] = useState({ subject: "", reason: "" });
  const lookUp = useApiMutation("/api/dashboard/subjects/lookups");
  const { data: review, variables: asked } = lookUp;
  const found =
    review?.pseudonym !== undefined && asked ? { ...asked, subject: String(asked.subject), review } : undefined;
  function change(fields: Partial<typeof typed>): void {
    setTyped({ ...typed, ...fields });
    // What is on the screen must be about the person in the field.
    if (fields.subject !== undefined) lookUp.reset();
  }
  function submit(event: SubmitEvent): void {
    event.preventDefault();
    lookUp.mutate(typed);
  }
  function lookUpOther(subject: string): void {
    setTyped({ ...typed, subject });
    lookUp.mutate({ ...typed, subject });
  }
  return (
    <>
      <Card
        flush
        title="1. Find the person"
        description="The look-up is recorded with your name and reason, but not the reference."
      >
        <form onSubmit={submit} className="grid items-end gap-3 p-4 md:grid-cols-[1fr_1.5fr_auto]">
          <Field label="Their reference, as tasks give it">
            <Input
              required
              autoComplete="off"
              autoCapitalize="off"
              spellCheck={false}
              maxLength={320}
              placeholder="Such as customer-58213"
              value={typed.subject}
              onChange={({ target }) => change({ subject: target.value })}
            />
          </Field>
          <Field label="Reason">
            <Input
              required
              maxLength={2000}
              placeholder="Such as the number of their request"
              value={typed.reason}
              onChange={({ target }) => change({ reason: target.value })}
            />
          </Field>
          <Button type="submit" variant="primary" icon={Search} busy={lookUp.isPending}>
            Look up
          </Button>
        </form>
        {(review ?? lookUp.error) && (
          <div className="flex flex-col gap-3 px-4 pb-4">
            <ActionError error={lookUp.error} />
            {review && <Answer review={review} onOther={lookUpOther} />}
          </div>
        )}
        {review && <SubjectTrajectories extent={review} />}
      </Card>
      <div key={review?.record} className="grid gap-4 lg:grid-cols-2">
        <ExportStep found={found} />
        <EraseStep found={found} />
      </div>
    </>
  );
}

function Answer({ review, onOther }: { review: SubjectReview; onOther: (subject: string) => void }): ReactNode {
  const { pseudonym, kept, erased, alike, isLimited } = review;
  return (
    <>
      {pseudonym === undefined ? (
        <Notice title={`No trajectory ${isLimited ? "that you can see " : ""}has this subject.`}>
          Check the spelling and the case. A person whose trajectories are all erased is not found either.
        </Notice>
      ) : (
        <p role="status" className="font-medium wrap-anywhere">
          Found {extentPhrase(review)}.{kept > 0 && erased > 0 && ` Erased earlier: ${countTrajectories(erased)}.`}
        </p>
      )}
      {isLimited && <Notice tone="warning">{ONLY_IN_SIGHT}</Notice>}
      {alike.map((other) => (
        <Notice
          key={other}
          tone="warning"
          title="Another subject is spelled alike, and may be the same person."
          action={<Button onClick={() => onOther(other)}>Look it up</Button>}
        >
          <AgentText text={other} inline />
        </Notice>
      ))}
    </>
  );
}
