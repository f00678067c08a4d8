import { EyeOff, User } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import type { RelatedMotion, StepAccount } from "@/lib/services/steps/explain-step.ts";
import { AgentText } from "../ui/AgentText.tsx";
import { Badge } from "../ui/Badge.tsx";
import { Card } from "../ui/Card.tsx";
import { DefinitionList } from "../ui/DefinitionList.tsx";
import { plural } from "../ui/format.ts";
import { Hash } from "../ui/Hash.tsx";
import { ScopeView } from "../ui/ScopeView.tsx";
import { Time } from "../ui/Time.tsx";
import { GrantFacts, GrantState } from "./GrantFacts.tsx";

const AND = new Intl.ListFormat("en-GB");

export function GrantChain({ account: { grants, hidden, goal, record } }: { account: StepAccount }): ReactNode {
  // The gate stops at the nearest link that fails, so it has said nothing of those above.
  const failing = grants.findIndex(({ lapse }) => lapse);
  const isJudged = (place: number): boolean => !record.failed.includes("capability") || place <= failing;
  return (
    <Card title="Grant chain" description="From this step up to the user's task, as it stood then.">
      {grants.length + hidden.grants === 0 ? (
        <p className="text-muted">
          {record.effect.type === "task"
            ? "A task is the root of all grants. Only its agent's role binds it."
            : `${record.agent} held no grant for this step.`}
        </p>
      ) : (
        <ol aria-label="Grant chain">
          {grants.map((grant, place) => (
            <li key={grant.id} className="relative ml-2 flex flex-col gap-1.5 border-l border-line-strong pb-4 pl-5">
              <span className="absolute top-0 -left-2 size-4 bg-surface p-1 pt-1.5">
                <span className="block size-2 rounded-full bg-faint" />
              </span>
              <div className="flex items-center justify-between gap-2">
                <span className="min-w-0 truncate">
                  <span className="font-medium">{grant.holder}</span> <span className="text-muted">holds</span>{" "}
                  <Link href={`/steps/${grant.index}`} className="link font-mono text-xs">
                    {grant.id}
                  </Link>
                </span>
                {isJudged(place) && <GrantState grant={grant} />}
              </div>
              <GrantFacts grant={grant} />
            </li>
          ))}
          {hidden.grants > 0 && (
            <li className="flex gap-3 pb-4 text-muted">
              <EyeOff className="mt-0.5 size-4" />
              {plural(hidden.grants, "grant")} that you cannot see
            </li>
          )}
          <li className="flex gap-3">
            <User className="mt-0.5 size-4 text-muted" />
            <div className="min-w-0">
              <p className="font-medium">The user&apos;s task</p>
              <AgentText text={hidden.task ? "You cannot see it." : (goal ?? "")} limit={300} className="text-muted" />
            </div>
          </li>
        </ol>
      )}
    </Card>
  );
}

export function Evidence({ account: { evidence } }: { account: StepAccount }): ReactNode {
  return (
    <Card title="Evidence">
      {evidence.length === 0 && <p className="text-muted">The step cites none.</p>}
      <ul className="flex flex-col gap-3 empty:hidden">
        {evidence.map(({ id, result, isHidden }, place) => (
          <li key={place} className="flex flex-col gap-1.5">
            <div className="flex flex-wrap items-center gap-2 wrap-anywhere">
              {result ? (
                <Link href={`/steps/${result.index}`} className="link font-mono text-xs">
                  {id}
                </Link>
              ) : (
                <span className="font-mono text-xs">{id}</span>
              )}
              {result && (
                <span className="text-muted">
                  {result.agent}&apos;s result of {result.of?.id}
                </span>
              )}
              {isHidden ? (
                <Badge icon={EyeOff}>A step that you cannot see</Badge>
              ) : result && result.ok === undefined ? (
                <Badge>Outcome not known</Badge>
              ) : (
                <Badge tone={result?.ok ? "success" : "danger"}>
                  {!result ? "No admitted result" : result.ok ? "Succeeded" : "Failed"}
                </Badge>
              )}
            </div>
            {result?.of && <ScopeView scope={result.of.effect} />}
          </li>
        ))}
      </ul>
    </Card>
  );
}

const RELATIONS: Record<RelatedMotion["relation"], string> = {
  awaits: "Asked for",
  presented: "Presented",
  standing: "Admitted by",
};

function Approval({ id, relation, status, approvedBy, covers, ended }: RelatedMotion): ReactNode {
  const link = (
    <Link href={`/motions/${encodeURIComponent(id)}`} className="link">
      {id}
    </Link>
  );
  const people = AND.format(approvedBy);
  if (relation === "standing") {
    return (
      <>
        Standing approval {link}
        {people && `, given by ${people}`}
        {covers && <AgentText text={covers} className="mt-1 text-xs text-muted" />}
        {ended && <p className="mt-1 text-xs text-muted">It has ended since: {ended}.</p>}
      </>
    );
  }
  if (!status) return `${id}, which is no exception of this trajectory`;
  return (
    <>
      Exception {link}: {status}
      {people && `, approved by ${people}`}
    </>
  );
}

export function StateAtStep({
  account: { policy, stateDigest, record, motions },
}: {
  account: StepAccount;
}): ReactNode {
  const motionLink = (id: string): ReactNode => (
    <Link href={`/motions/${encodeURIComponent(id)}`} className="link">
      {id}
    </Link>
  );
  return (
    <Card title="The state it was judged in">
      <DefinitionList
        items={[
          {
            term: "Policy",
            value: `Version ${policy.version}${policy.version === policy.current ? ", still in force" : ` (now ${policy.current})`}`,
          },
          {
            term: "Ratified by",
            value: policy.motion ? (
              <>
                {AND.format(policy.ratifiedBy)}, in {motionLink(policy.motion)}
              </>
            ) : (
              "No vote: it is the founding policy"
            ),
          },
          policy.time !== undefined && { term: "Since", value: <Time value={policy.time} format="minute" /> },
          record.basis !== undefined && {
            term: "Basis",
            value: <span className="font-mono text-xs">{record.basis}</span>,
          },
          ...motions.map((motion) => ({ term: RELATIONS[motion.relation], value: <Approval {...motion} /> })),
          { term: "State digest", value: <Hash value={stateDigest} label="the state digest" /> },
          { term: "Governance", value: <Hash value={record.governance} label="the governance root" /> },
          { term: "Trajectory", value: <Hash value={record.prev} label="the trajectory's root" /> },
        ]}
      />
    </Card>
  );
}
