"use client";
import { Check, X } from "lucide-react";
import { type ReactNode, type SubmitEvent, useState } from "react";
import { coverageOf } from "@/lib/authoring/standing-coverage.ts";
import type { Answer } from "@/lib/authoring/ballot.ts";
import { LONGEST_REASON } from "@/lib/core/records/motion.ts";
import { LONGEST_STANDING_DAYS } from "@/lib/core/records/standing.ts";
import type { Voter } from "@/lib/services/motions/identify-voter.ts";
import type { EscalatedStep } from "@/lib/services/motions/read-escalated.ts";
import type { RequestView } from "@/lib/services/requests/view-request.ts";
import { useSignVote } from "../motions/useSignVote.ts";
import { AddOwnPasskey } from "../people/AddOwnPasskey.tsx";
import { ActionError } from "../ui/ActionError.tsx";
import { Button } from "../ui/Button.tsx";
import { CodeBlock } from "../ui/CodeBlock.tsx";
import { Field, Input, Textarea } from "../ui/Field.tsx";
import { answerFor, type Choice, localDay } from "./choices.ts";
import { Coverage } from "./Coverage.tsx";

const WEEK = 7 * 86_400_000;

const OPTIONS: Record<Choice["reach"], { label: string; hint: string; button: string }> = {
  once: { label: "Once", hint: "Only this very action.", button: "Approve once" },
  trajectory: {
    label: "For this trajectory",
    hint: `This kind of action, for up to ${LONGEST_STANDING_DAYS.trajectory} days.`,
    button: "Approve for this trajectory",
  },
  project: {
    label: "For this agent in this project",
    hint: "This kind of action, until a date.",
    button: "Approve for this project",
  },
  no: { label: "No", hint: "Tell the agent why, or what to do instead.", button: "Say no" },
};

interface AnswerFormProps {
  motion: RequestView["motion"];
  open: NonNullable<RequestView["open"]>;
  escalated: EscalatedStep;
  voter: Voter;
}

function consequenceOf(reach: Choice["reach"], decides: boolean | undefined): string {
  if (reach === "no") return "Your no ends the request, and blocks this action in this trajectory.";
  if (decides) return "Your approval is the last that it needs.";
  return reach === "once" ? "It will still need others." : "It will still need others, and the narrowest terms hold.";
}

export function AnswerForm({
  motion,
  open: { offer, whyOnlyOnce, viewer },
  escalated,
  voter,
}: AnswerFormProps): ReactNode {
  const [now] = useState(() => Date.now());
  const [choice, setChoice] = useState<Choice>({ reach: "once", day: localDay(now + WEEK), reason: "" });
  const voting = useSignVote(voter);
  const answer = answerFor(choice, offer, now);
  const { reach, day, reason } = choice;
  const change = (part: Partial<Choice>): void => {
    voting.reset();
    setChoice({ ...choice, ...part });
  };
  const offered = (Object.keys(OPTIONS) as Choice["reach"][]).filter(
    (one) => (one !== "trajectory" || offer) && (one !== "project" || offer?.project !== undefined),
  );

  function submit(event: SubmitEvent): void {
    event.preventDefault();
    if (answer && voter.method !== "terminal") voting.mutate({ motion, escalated, ...answer });
  }

  return (
    <form onSubmit={submit} className="flex flex-col gap-3">
      <fieldset disabled={voting.isPending} className="min-w-0 divide-y overflow-clip rounded-lg border">
        <legend className="sr-only">Your answer</legend>
        {offered.map((one) => (
          <label key={one} className="flex cursor-pointer gap-2.5 px-3 py-2 hover:bg-subtle has-checked:bg-accent-soft">
            <input
              type="radio"
              name="reach"
              checked={reach === one}
              onChange={() => change({ reach: one })}
              className="mt-0.5 size-4 shrink-0 accent-accent"
            />
            <span className="min-w-0">
              <span className="block font-medium">{OPTIONS[one].label}</span>
              <span className="block text-xs text-muted">{OPTIONS[one].hint}</span>
            </span>
          </label>
        ))}
      </fieldset>
      {whyOnlyOnce && <p className="text-xs text-muted">{whyOnlyOnce}</p>}
      {reach === "project" && offer && (
        <Field
          label="Last day"
          error={!answer && `Choose a day from today to ${localDay(Date.parse(offer.latest.project))}.`}
        >
          <Input
            type="date"
            min={localDay(now)}
            max={localDay(Date.parse(offer.latest.project))}
            value={day}
            onChange={(event) => change({ day: event.target.value })}
          />
        </Field>
      )}
      {reach === "no" && (
        <Field label="Reason" hint="The model reads this.">
          <Textarea
            maxLength={LONGEST_REASON}
            value={reason}
            onChange={(event) => change({ reason: event.target.value })}
          />
        </Field>
      )}
      {answer?.standing && (
        <section aria-label="What it covers" className="rounded-lg border bg-subtle p-3">
          <Coverage sentences={coverageOf(motion, answer.standing)} />
        </section>
      )}
      {voter.method === "terminal" ? (
        <WithKeyFile answer={answer} command={(given) => voting.command(motion.id, given)} />
      ) : (
        <Button
          type="submit"
          size="lg"
          variant={reach === "no" ? "danger" : "primary"}
          icon={reach === "no" ? X : Check}
          disabled={!answer}
          busy={voting.isPending}
        >
          {OPTIONS[reach].button}
        </Button>
      )}
      <ActionError error={voting.error} />
      <p className="text-xs text-muted">
        {consequenceOf(reach, viewer.decides)} {voter.method === "demo" && "The demo signs for you."}
        {voter.method === "passkey" && "You sign with your passkey."}
      </p>
      {voter.method === "terminal" && (
        <details className="border-t pt-2">
          <summary className="min-h-6 cursor-pointer text-muted">Answer here next time, with one tap</summary>
          <div className="pt-2">
            <AddOwnPasskey />
          </div>
        </details>
      )}
    </form>
  );
}

function WithKeyFile({ answer, command }: { answer?: Answer; command: (answer: Answer) => string }): ReactNode {
  return answer && <CodeBlock title="Run this to sign with your key file" code={command(answer)} />;
}
