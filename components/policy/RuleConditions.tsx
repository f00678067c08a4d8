import { Fragment, type ReactNode } from "react";
import { argumentWords, limitWords, verbGroups } from "@/lib/core/policy/rule-text.ts";
import type { RuleLogic } from "@/lib/core/records/policy.ts";
import type { RuleMap } from "@/lib/core/records/rule-map.ts";
import { AgentText } from "../ui/AgentText.tsx";
import { Chips } from "./Chips.tsx";

function Line({ label, children }: { label: string; children: ReactNode }): ReactNode {
  return (
    <div className="flex gap-x-2 max-sm:flex-col">
      <span className="shrink-0 text-xs/5 text-muted">{label}</span>
      <div className="min-w-0">{children}</div>
    </div>
  );
}

function MapView({ map, lead = "" }: { map: RuleMap; lead?: string }): ReactNode {
  const groups = verbGroups(map);
  const limits = [argumentWords(map), ...limitWords(map)].filter(Boolean).join("; ");
  return (
    <div className="flex flex-col gap-1">
      {groups.length === 0 && <span className="text-xs/5 text-muted">{lead}calling a tool</span>}
      {groups.map(({ doing, patterns }, at) => (
        <Line key={doing} label={(at === 0 ? lead : "or ") + doing}>
          <Chips items={patterns} />
        </Line>
      ))}
      {map.except?.length ? (
        <Line label="except">
          <Chips items={map.except} />
        </Line>
      ) : null}
      {limits && <AgentText text={limits} className="text-xs/5" />}
      {map.with && <MapView map={map.with} lead="while also " />}
    </div>
  );
}

/** A rule's conditions: CEL as it is written, and each map on a line of its own. */
export function RuleConditions({ rule: { forbid, permit, when, needs } }: { rule: RuleLogic }): ReactNode {
  return (
    <dl className="grid grid-cols-[2.75rem_minmax(0,1fr)] gap-2">
      {Object.entries({ forbid, permit, when, needs }).flatMap(([field, condition]) =>
        [condition ?? []].flat().map((one, at) => (
          <Fragment key={`${field} ${at}`}>
            <dt className="text-xs/5 text-muted">{at === 0 ? field : "or"}</dt>
            <dd>{typeof one === "string" ? <AgentText text={one} mono /> : <MapView map={one} />}</dd>
          </Fragment>
        )),
      )}
    </dl>
  );
}
