import type { ReactNode } from "react";
import type { MotionAnswer } from "@/lib/services/motions/locate-motion.ts";
import { CodeBlock } from "../ui/CodeBlock.tsx";
import { shortHash } from "../ui/format.ts";
import { Hash } from "../ui/Hash.tsx";

export function WhatIsSigned({ motion }: { motion: MotionAnswer }): ReactNode {
  const { ledger, version, id, body, proposer, text, digest } = motion;
  const isRequest = body.kind === "exception";
  return (
    <details className="border-t bg-subtle px-4 py-2 text-xs">
      <summary className="min-h-6 cursor-pointer py-1 text-muted">
        {isRequest ? "An answer" : "A vote"} signs <span className="font-mono">{shortHash(digest)}</span>
      </summary>
      <div className="flex flex-col gap-2 py-2">
        <Hash value={digest} label="digest" full />
        <p className="text-muted">
          It is the hash of these fields. Before it signs, your browser computes it again, and checks{" "}
          {isRequest ? "the action, unless some of it is masked or cut," : "the title, reason and cited steps"} against{" "}
          <code>{isRequest ? "action" : "text"}</code>.{isRequest && " Your terms or your reason are signed with it."}
          {motion.isMasked && " Here the body is masked. Your browser fetches it whole for that check."}
        </p>
        <CodeBlock code={JSON.stringify({ ledger, version, id, body, proposer, text }, null, 2)} />
      </div>
    </details>
  );
}
