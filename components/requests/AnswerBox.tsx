"use client";
import { CircleCheck, CircleDashed, Clock } from "lucide-react";
import type { ReactNode } from "react";
import type { Voter } from "@/lib/services/motions/identify-voter.ts";
import type { EscalatedStep } from "@/lib/services/motions/read-escalated.ts";
import type { GivenAnswer } from "@/lib/services/requests/describe-answers.ts";
import type { RequestView } from "@/lib/services/requests/view-request.ts";
import { AddOwnPasskey } from "../people/AddOwnPasskey.tsx";
import { Avatar } from "../ui/Avatar.tsx";
import { Badge } from "../ui/Badge.tsx";
import { Card } from "../ui/Card.tsx";
import { Time } from "../ui/Time.tsx";
import { WhatIsSigned } from "../motions/WhatIsSigned.tsx";
import { AnswerForm } from "./AnswerForm.tsx";
import { needSentence } from "./words.ts";

interface AnswerBoxProps {
  view: RequestView & { voter: Voter };
  escalated: EscalatedStep;
}

/** The choices, or why this person has none. */
export function AnswerBox({ view: { motion, open, voter }, escalated }: AnswerBoxProps): ReactNode {
  if (!open) return null;
  const { whyNot, keys } = open.viewer;
  return (
    <Card title="Your answer" id="answer" className="scroll-mt-16">
      {whyNot !== undefined ? (
        <p role="status" className="text-muted">
          {whyNot}
        </p>
      ) : keys.length === 0 ? (
        <div className="flex flex-col gap-3">
          <p>
            You may answer this, but an answer is signed, and the policy lists no key of yours for it. Add a passkey on
            this device. It works once the authorities have approved it.
          </p>
          <AddOwnPasskey />
        </div>
      ) : (
        <AnswerForm motion={motion} open={open} escalated={escalated} voter={voter} />
      )}
    </Card>
  );
}

function Given({ answer: { name, vote, standing, time, signedWith, counts } }: { answer: GivenAnswer }): ReactNode {
  const approves = vote === "approve";
  const reach = !standing ? "Once" : standing.reach === "project" ? "For the project" : "For the trajectory";
  return (
    <li className="flex gap-3 px-4 py-2.5">
      <Avatar name={name} />
      <div className="min-w-0 flex-1">
        <div className="flex items-start justify-between gap-2">
          <bdi className="font-medium wrap-anywhere">{name}</bdi>
          <Badge tone={!counts ? "neutral" : approves ? "success" : "danger"}>
            {approves ? "Approved" : "Said no"}
          </Badge>
        </div>
        <p className="text-xs text-muted">
          {approves && `${reach} · `}
          {signedWith} · <Time value={time} format="relative" />
        </p>
        {!counts && <p className="text-xs text-warning">It no longer counts: their access or their key has changed.</p>}
      </div>
    </li>
  );
}

/** Who has answered and, while it is open, who may and how many it takes. */
export function Answers({ view: { motion, open, answers } }: { view: RequestView }): ReactNode {
  if (!open && answers.length === 0) return null;
  return (
    <Card flush title={open ? `${motion.approvals} of ${motion.needed} approved` : "Answers"}>
      <ul className="divide-y [&_svg]:shrink-0">
        {answers.map((answer) => (
          <Given key={answer.index} answer={answer} />
        ))}
        {open?.needs.map((need, at) => {
          const Icon = need.approvals >= need.needed ? CircleCheck : CircleDashed;
          return (
            <li key={at} className="flex gap-2 px-4 py-2.5">
              <Icon className="mt-[0.2rem] size-3.5 text-muted" />
              <span className="min-w-0 wrap-anywhere">{needSentence(need, open.needs.length > 1)}</span>
            </li>
          );
        })}
        {open && motion.expires && (
          <li className="flex gap-2 px-4 py-2.5">
            <Clock className="mt-[0.2rem] size-3.5 text-muted" />
            <span>
              It expires <Time value={motion.expires} format="relative" />.
            </span>
          </li>
        )}
      </ul>
      <WhatIsSigned motion={motion} />
    </Card>
  );
}
