"use client";
import { Scale, Search } from "lucide-react";
import Link from "next/link";
import { useQueryState } from "nuqs";
import { type ReactNode, useState } from "react";
import { whoAnswers } from "@/lib/authoring/meaning/answerers.ts";
import { ruleText } from "@/lib/drift/rule-text.ts";
import type { RuleInForce } from "@/lib/services/policy/read-policy.ts";
import { withQuery } from "../hooks/api.ts";
import { TEXT } from "../hooks/url-state.tsx";
import { useViewer } from "../hooks/useViewer.ts";
import { AgentText } from "../ui/AgentText.tsx";
import { Badge } from "../ui/Badge.tsx";
import { Button } from "../ui/Button.tsx";
import { Card } from "../ui/Card.tsx";
import { EmptyState } from "../ui/EmptyState.tsx";
import { Input } from "../ui/Field.tsx";
import { plural } from "../ui/format.ts";
import { Hash } from "../ui/Hash.tsx";
import { Time } from "../ui/Time.tsx";
import { RuleConditions } from "./RuleConditions.tsx";

const PAGE = 100;
const KINDS = { mandatory: "Blocks", defeasible: "Blocks unless outranked", escalation: "Asks a person" };

function MatchCount({ id, rule, fired }: RuleInForce): ReactNode {
  const { limits } = useViewer();
  if (!fired) {
    const never = rule.needs === undefined ? "Never fired" : "Never unmet";
    return <Badge tone="outline">{limits ? `${never} in what you see` : never}</Badge>;
  }
  return (
    <>
      <Link href={withQuery("/steps", { rule: id })} className="link tabular-nums">
        Fired {plural(fired.count, "time")}
      </Link>
      <span className="text-xs text-muted">
        Latest <Time value={fired.lastTime} format="relative" />
      </span>
    </>
  );
}

function RuleRow({
  entry,
  isFound,
  exceptionQuorum,
}: {
  entry: RuleInForce;
  isFound: boolean;
  exceptionQuorum: number;
}): ReactNode {
  const { id, rule, token, since, hasLapsed } = entry;
  const kind = rule.permit === undefined ? KINDS[rule.kind ?? "mandatory"] : "Permits";
  return (
    <li id={`rule-${id}`} className="flex gap-x-6 gap-y-2 border-b px-4 py-3 last:border-b-0 max-sm:flex-col">
      <div className="flex min-w-0 flex-1 flex-col gap-1.5">
        <div className="flex flex-wrap items-center gap-x-2 gap-y-1">
          <AgentText text={ruleText(rule)} className="font-medium" />
          <Badge>{kind}</Badge>
          {rule.priority !== undefined && <Badge tone="outline">Priority {rule.priority}</Badge>}
          {hasLapsed && <Badge tone="warning">Lapsed</Badge>}
        </div>
        <RuleConditions rule={rule} isWhole={isFound} />
        {rule.kind === "escalation" && rule.permit === undefined && (
          <p className="text-xs wrap-anywhere text-muted">Takes {whoAnswers(rule, exceptionQuorum)}.</p>
        )}
        <div className="flex flex-wrap items-center gap-x-4 text-xs text-muted">
          <span className="font-mono wrap-anywhere">{id}</span>
          <span className="wrap-anywhere">
            Binds {rule.agents?.join(", ") ?? "every agent"}
            {rule.projects && ` in ${rule.projects.join(", ")}`}
          </span>
          {rule.until && (
            <span>
              Until <Time value={rule.until} />
            </span>
          )}
          <span>Since version {since}</span>
          <span className="inline-flex items-center gap-1.5">
            Signed token <Hash value={token} label={`the signed token of ${id}`} />
          </span>
        </div>
      </div>
      <div className="flex shrink-0 items-baseline gap-x-2 sm:min-w-32 sm:flex-col sm:items-end">
        <MatchCount {...entry} />
      </div>
    </li>
  );
}

export function RuleList({ rules, exceptionQuorum }: { rules: RuleInForce[]; exceptionQuorum: number }): ReactNode {
  const [search, setSearch] = useQueryState("q", TEXT);
  const [limit, setLimit] = useState(PAGE);
  const { limits } = useViewer();
  if (rules.length === 0) {
    return (
      <Card>
        <EmptyState icon={Scale} title="No rules yet">
          Only roles and labels limit the agents. Propose an amendment to add a rule.
        </EmptyState>
      </Card>
    );
  }
  const matching = rules.filter(({ id, rule }) =>
    [
      id,
      ruleText(rule),
      ...Object.values(rule).map((value) => (typeof value === "object" ? JSON.stringify(value) : value)),
    ]
      .join(" ")
      .toLowerCase()
      .includes(search.trim().toLowerCase()),
  );
  const hidden = rules.length - matching.length;
  return (
    <Card
      flush
      title="Rules in force"
      description={`${rules.filter(({ fired }) => !fired).length} of ${rules.length} never fired${limits ? " in what you see" : ""}${hidden > 0 ? `. The filter hides ${hidden}` : ""}.`}
      actions={
        <Input
          type="search"
          aria-label="Filter the rules"
          placeholder="Filter"
          defaultValue={search}
          onChange={(event) => setSearch(event.target.value)}
        />
      }
      footer="The gate's key signs a token for each rule: its id, the hash of its text, its condition, whom it binds and its version."
    >
      {matching.length === 0 && <EmptyState icon={Search} title="No rule matches" />}
      <ul>
        {matching.slice(0, limit).map((entry) => (
          <RuleRow key={entry.id} entry={entry} isFound={search.trim() !== ""} exceptionQuorum={exceptionQuorum} />
        ))}
      </ul>
      {matching.length > limit && (
        <div className="border-t px-4 py-2">
          <Button size="sm" onClick={() => setLimit(limit + PAGE)}>
            Show more
          </Button>
        </div>
      )}
    </Card>
  );
}
