"use client";
import { Eraser } from "lucide-react";
import { type ReactNode, useState } from "react";
import { obstacleSentences } from "@/lib/services/retention/words.ts";
import { erasureSentences } from "@/lib/services/subjects/words.ts";
import { MotionFormDialog } from "../motions/MotionFormDialog.tsx";
import { PlaceHold } from "../retention/PlaceHold.tsx";
import { Button, LinkButton } from "../ui/Button.tsx";
import { Card } from "../ui/Card.tsx";
import { Field, Input, Textarea } from "../ui/Field.tsx";
import { Notice } from "../ui/Notice.tsx";
import type { Found } from "./found.ts";

function EraseDialog({
  found: { subject, reason, review },
  onClose,
}: {
  found: Found;
  onClose: () => void;
}): ReactNode {
  const [words, setWords] = useState({ title: `Erase the data of subject ${review.pseudonym?.slice(0, 8)}`, reason });
  return (
    <MotionFormDialog
      onClose={onClose}
      title="Propose to erase this person's data"
      description={erasureSentences(review, false).join(" ")}
      request={{ kind: "erasure", subject, ...words }}
    >
      <Field label="Title">
        <Input
          required
          maxLength={200}
          value={words.title}
          onChange={({ target }) => setWords({ ...words, title: target.value })}
        />
      </Field>
      <Field
        label="Reason"
        hint="The title and reason outlive the erasure. The reference and labelled values are cut out, so name the person in no other way."
      >
        <Textarea
          rows={2}
          maxLength={20_000}
          value={words.reason}
          onChange={({ target }) => setWords({ ...words, reason: target.value })}
        />
      </Field>
    </MotionFormDialog>
  );
}

export function EraseStep({ found }: { found?: Found }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const { motion, obstacles } = found?.review ?? {};
  // Asking again would record another look-up.
  const [placed, setPlaced] = useState<string[]>([]);
  const holds = [...(obstacles?.holds ?? []), ...placed];
  const inTheWay = obstacleSentences({ ...obstacles, holds }).join(" ");
  const toHold = holds[0] && (
    <LinkButton size="sm" href={`/retention#${holds[0]}`}>
      Open hold {holds[0]}
    </LinkButton>
  );
  return (
    <Card title="3. Erase it" description="Nothing is erased until the authorities ratify the motion.">
      <div className="flex h-full flex-col gap-3">
        <p className="text-muted">
          One motion erases all of their trajectories for good, including any that begin before the vote. Its page then
          has a signed receipt to send them.
        </p>
        {inTheWay && (
          <Notice tone="warning" action={toHold}>
            {inTheWay}
          </Notice>
        )}
        <div className="mt-auto flex flex-wrap gap-2">
          {motion ? (
            <LinkButton href={`/motions/${motion}`}>Open the proposed erasure, {motion}</LinkButton>
          ) : (
            <Button
              variant="danger"
              icon={Eraser}
              disabled={!found || obstacles?.young !== undefined}
              onClick={() => setOpen(true)}
            >
              Propose erasure
            </Button>
          )}
          {found && (
            <PlaceHold given={{ on: "subject", id: found.subject }} onPlaced={(hold) => setPlaced([...placed, hold])} />
          )}
        </div>
      </div>
      {found && isOpen && <EraseDialog found={found} onClose={() => setOpen(false)} />}
    </Card>
  );
}
