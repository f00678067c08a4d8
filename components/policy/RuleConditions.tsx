import { Fragment, type ReactNode } from "react";
import { argumentWords, limitWords, verbGroups } from "@/lib/drift/rule-text.ts";
import type { RuleLogic } from "@/lib/core/records/policy.ts";
import type { RuleMap } from "@/lib/core/records/rule-map.ts";
import { AgentText } from "../ui/AgentText.tsx";
import { Chips } from "../ui/Chips.tsx";

const MOST_PATTERNS = 8;
const PATH_VERBS = ["read", "write", "delete"];

function Line({ label, children }: { label: string; children: ReactNode }): ReactNode {
  return (
    <div className="grid gap-x-2 @lg:grid-cols-[9.75rem_minmax(0,1fr)]">
      <span className="text-xs/5 text-muted">{label}</span>
      <div className="min-w-0">{children}</div>
    </div>
  );
}

function MapView({ map, lead = "", most }: { map: RuleMap; lead?: string; most?: number }): ReactNode {
  const groups = verbGroups(map);
  // As a chip, `**` would seem to except everything.
  const isOutside = map.except?.includes("**") && groups.every(({ verb }) => PATH_VERBS.includes(verb));
  const except = (map.except ?? []).filter((pattern) => !isOutside || pattern !== "**");
  const limits = [isOutside && "only outside the project", argumentWords(map), ...limitWords(map)].filter(Boolean);
  return (
    <div className="flex flex-col gap-1">
      {groups.length === 0 && <span className="text-xs/5 text-muted">{lead}calling a tool</span>}
      {groups.map(({ doing, patterns }, at) => (
        <Line key={doing} label={(at === 0 ? lead : "or ") + doing}>
          <Chips items={patterns} most={most} />
        </Line>
      ))}
      {except.length > 0 && (
        <Line label="except">
          <Chips items={except} most={most} />
        </Line>
      )}
      {limits.length > 0 && (
        <Line label="">
          <AgentText text={limits.join("; ")} className="text-xs/5" />
        </Line>
      )}
      {map.with && <MapView map={map.with} lead="while also " most={most} />}
    </div>
  );
}

/** A rule's conditions: CEL as it is written, and each map on a line of its own. Long lists fold unless `isWhole`. */
export function RuleConditions({ rule, isWhole }: { rule: RuleLogic; isWhole?: boolean }): ReactNode {
  const { forbid, permit, when, needs } = rule;
  const most = isWhole ? undefined : MOST_PATTERNS;
  return (
    <dl className="grid grid-cols-[2.75rem_minmax(0,1fr)] gap-2">
      {Object.entries({ forbid, permit, when, needs }).flatMap(([field, condition]) =>
        [condition ?? []].flat().map((one, at) => (
          <Fragment key={`${field} ${at}`}>
            <dt className="text-xs/5 text-muted">{at === 0 ? field : "or"}</dt>
            <dd className="@container">
              {typeof one === "string" ? <AgentText text={one} mono /> : <MapView map={one} most={most} />}
            </dd>
          </Fragment>
        )),
      )}
    </dl>
  );
}
