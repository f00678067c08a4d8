import Link from "next/link";
import type { ReactNode } from "react";
import type { StepAccount } from "@/lib/services/steps/explain-step.ts";
import { Card } from "../ui/Card.tsx";
import { CodeBlock } from "../ui/CodeBlock.tsx";
import { formatCount, plural } from "../ui/format.ts";
import { Hash } from "../ui/Hash.tsx";
import { Proof, UNSIGNED } from "./Proof.tsx";

function Signature({ account: { signature, record } }: { account: StepAccount }): ReactNode {
  if (!signature) {
    return (
      <Proof state="none" title="Not signed by the agent">
        {record.source !== "events" && UNSIGNED[record.source]}{" "}
        {record.caller && `The credential was that of ${record.caller}.`}
      </Proof>
    );
  }
  const { isValid, coversContent, key, carrier } = signature;
  return (
    <Proof
      state={isValid ? "holds" : "fails"}
      title={isValid ? `Signed by ${record.caller}` : "The agent's signature does not verify"}
    >
      {record.event && `Event ${formatCount(record.event.position + 1)} of its chain. `}
      {record.signed &&
        isValid &&
        "It asked for this action, in this trajectory. It did not sign the effect or the verdict, which are the gate's. "}
      {carrier !== undefined && carrier !== record.index && (
        <>
          Its batch&apos;s signature is in{" "}
          <Link href={`/steps/${carrier}`} className="link">
            record {carrier}
          </Link>
          .{" "}
        </>
      )}
      {!coversContent && "Without the content, only a hash of the action is covered. "}
      {key && (
        <div>
          Key <Hash value={key} label="the agent's key" />
        </div>
      )}
      {signature.signature && (
        <div>
          Signature <Hash value={signature.signature} label="the signature" />
        </div>
      )}
    </Proof>
  );
}

const CONTENT = {
  shown: ["holds", "The content matches its hash"],
  erased: ["none", "The content was erased"],
  altered: ["fails", "The content does not match its hash"],
} as const;

export function Proofs({ account }: { account: StepAccount }): ReactNode {
  const { isValid, leaf, path, size, root, checkpoint } = account.inclusion;
  const [state, title] = CONTENT[account.content.state];
  return (
    <Card title="Proof" description="Checked by the server as it made this page.">
      <ul aria-label="Proofs" className="flex flex-col gap-3">
        <Proof
          state={isValid ? "holds" : "fails"}
          title={isValid ? "Included in the signed ledger" : "This is not the record that the gate signed"}
        >
          <div>
            Leaf <Hash value={leaf} label="the leaf's hash" />
          </div>
          <div>
            Root of {plural(size, "record")} <Hash value={root} label="the tree's root" />
          </div>
          <details>
            <summary className="min-h-6 content-center hover:text-ink">
              The proof&apos;s {plural(path.length, "hash", "hashes")}, and the checkpoint
            </summary>
            <CodeBlock title="Inclusion proof" code={path.join("\n")} className="mt-1" />
            <CodeBlock title="Checkpoint" code={checkpoint} className="mt-2" />
          </details>
        </Proof>
        <Proof state={state} title={title}>
          {account.isHashWithheld ? (
            "Its hash is withheld, because a guess at a masked value could be tested with it. An export holds it."
          ) : (
            <Hash value={account.record.action} label="the action's hash" />
          )}
        </Proof>
        <Signature account={account} />
      </ul>
    </Card>
  );
}
