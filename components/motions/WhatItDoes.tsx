import type { ReactNode } from "react";
import type { Meaning } from "@/lib/authoring/meaning/meaning.ts";
import type { MotionBody } from "@/lib/core/records/motion.ts";
import { Card } from "../ui/Card.tsx";
import { DirectionBadge, MeaningList } from "./Meaning.tsx";

interface WhatItDoesProps {
  body: MotionBody;
  meaning: Meaning;
}

function caveatOf(body: MotionBody): string | undefined {
  if (body.kind === "erasure") {
    return "Erasure leaves the records, so the ledger still verifies: ids, agents, times, verdicts, scopes, paths, hosts, commands, the arguments that a rule read, and salted hashes. They hold no value that was labelled at the time. What other trajectories copied through memory stays with them, masked. Earlier backups and exports are not changed, but a restore that knows of the erasure leaves the content out.";
  }
  if (body.kind !== "revocation" || "rule" in body.target) return undefined;
  return "An agent that is only observed cannot be stopped here: the gate holds up none of its steps.";
}

export function WhatItDoes({ body, meaning }: WhatItDoesProps): ReactNode {
  return (
    <Card
      title="What it does"
      actions={<DirectionBadge direction={meaning.direction} kind={body.kind} />}
      footer={caveatOf(body)}
    >
      <MeaningList meaning={meaning} />
    </Card>
  );
}
