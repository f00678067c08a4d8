import { ShieldAlert, ShieldCheck } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import type { Attestation } from "@/lib/services/trajectories/check-signatures.ts";
import type { TrajectorySummary } from "@/lib/services/trajectories/summarise-trajectory.ts";
import { Proof, UNSIGNED } from "../step/Proof.tsx";
import { Badge } from "../ui/Badge.tsx";
import { Card } from "../ui/Card.tsx";
import { plural } from "../ui/format.ts";
import { Hash } from "../ui/Hash.tsx";
import { Time } from "../ui/Time.tsx";

type Chain = TrajectorySummary["chain"];

export function ChainBadge({ chain: { damage, forks, attestations } }: { chain: Chain }): ReactNode {
  const isForged = attestations.some(({ signature }) => signature?.isValid === false);
  const trouble = damage ? "Chain altered" : isForged ? "Signature fails" : forks.length > 0 ? "Forked" : undefined;
  return (
    <a href="#chain" className="flex min-h-6 items-center">
      <Badge tone={trouble ? "danger" : "outline"} icon={trouble ? ShieldAlert : ShieldCheck}>
        {trouble ?? "Chain verified"}
      </Badge>
    </a>
  );
}

function Attestations({ attestations }: { attestations: Attestation[] }): ReactNode {
  const unsigned = (Object.keys(UNSIGNED) as (keyof typeof UNSIGNED)[]).flatMap((source) => {
    const steps = attestations.reduce((sum, one) => sum + (one.source === source && !one.signature ? one.steps : 0), 0);
    return steps > 0 ? [{ source, steps }] : [];
  });
  return (
    <>
      {attestations.map(
        ({ agent, source, steps, signature }) =>
          signature && (
            <Proof
              key={`${source} ${agent}`}
              state={signature.isValid ? "holds" : "fails"}
              title={
                signature.isValid
                  ? `${agent} signed ${plural(steps, "step")}`
                  : `A signature of ${agent} does not verify`
              }
            >
              {signature.checked !== undefined && (
                <p>
                  Each is signed alone, which does not show their order or that none is missing.
                  {signature.checked < steps &&
                    ` The last ${signature.checked} were checked here, and the verifier checks them all.`}
                </p>
              )}
              {signature.key && <Hash value={signature.key} label={`the key of ${agent}`} />}
            </Proof>
          ),
      )}
      {unsigned.map(({ source, steps }) => (
        <Proof key={source} state="none" title={`${plural(steps, "step")} not signed by an agent`}>
          {UNSIGNED[source]}
        </Proof>
      ))}
    </>
  );
}

export function ChainStatus({ chain }: { chain: Chain }): ReactNode {
  const { records, root, damage, forks, attestations, checkedAt } = chain;
  return (
    <Card
      id="chain"
      title="Chain"
      footer={
        <>
          Read from its first record at <Time value={checkedAt} format="clock" />.
        </>
      }
    >
      <ul className="flex flex-col gap-3">
        {damage ? (
          <Proof state="fails" title="The stored chain was altered">
            <Link href={`/steps/${damage.index}`} className="link">
              Record {damage.index}
            </Link>{" "}
            {damage.problem}.
          </Proof>
        ) : (
          <Proof
            state="holds"
            title={`${plural(records, "record links", "records link")} up, and end in the sealed tree`}
          >
            Root <Hash value={root} label="the chain's root" />
          </Proof>
        )}
        <Attestations attestations={attestations} />
        {forks.map(({ index, agent, from }) => (
          <Proof key={index} state="fails" title={`${agent} signed two histories`}>
            The second departs after its first {plural(from, "event")}, and is kept in record {index}. This is
            accountability drift.
          </Proof>
        ))}
      </ul>
    </Card>
  );
}
