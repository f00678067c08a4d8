import type { ReactNode } from "react";
import type { Meaning } from "@/lib/authoring/meaning/meaning.ts";
import type { MotionBody } from "@/lib/core/records/motion.ts";
import { Card } from "../ui/Card.tsx";
import { DirectionBadge, MeaningList } from "./Meaning.tsx";

interface WhatItDoesProps {
  body: MotionBody;
  meaning: Meaning;
  /** The motion's id, if a confined command's changes wait for it. */
  changesOf?: string;
}

function caveatOf({ body, changesOf }: WhatItDoesProps): string | undefined {
  if (changesOf !== undefined) {
    return `The command has already run, on a copy. Approved changes are applied before the agent's next command. While they wait, holdfast changes --diff ${changesOf} shows them, in the project's folder.`;
  }
  if (body.kind === "erasure") {
    return "Erasure leaves the records, so the ledger still verifies: ids, agents, times, verdicts, scopes, paths, hosts, the arguments that a rule read, and salted hashes. It does not reach backups or evidence already exported.";
  }
  if (body.kind === "exception")
    return "The agent must send the same action again, naming this motion. It never lifts a block.";
  if (body.kind !== "revocation" || "rule" in body.target) return undefined;
  return "An agent that is only observed cannot be stopped here: the gate holds up none of its steps.";
}

export function WhatItDoes(props: WhatItDoesProps): ReactNode {
  const { body, meaning } = props;
  return (
    <Card
      title="What it does"
      actions={<DirectionBadge direction={meaning.direction} kind={body.kind} />}
      footer={caveatOf(props)}
    >
      <MeaningList meaning={meaning} />
    </Card>
  );
}
