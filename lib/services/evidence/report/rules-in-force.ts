import { canonicalJson } from "../../../core/crypto/canonical.ts";
import type { PolicyVersion } from "../../../core/governance/state.ts";
import { own } from "../../../core/records/json.ts";
import type { Rule } from "../../../core/records/policy.ts";
import type { RuleRow, VersionRow } from "./report.ts";

/** ISO times, both included. */
export interface Span {
  from: string;
  to: string;
}

export function versionRow({ version, time, motion, ratifiedBy }: PolicyVersion): VersionRow {
  return { version, time, motion, ratifiedBy };
}

/** The versions that were in force at some moment of the span. */
export function versionsIn(history: readonly PolicyVersion[], { from, to }: Span): PolicyVersion[] {
  return history.filter(({ time }, at) => time <= to && (history[at + 1]?.time ?? to) >= from);
}

function isSame(first: Rule | undefined, second: Rule | undefined): boolean {
  return first === second || canonicalJson(first ?? null) === canonicalJson(second ?? null);
}

/** Each wording of each rule that was in force at some moment of the span, with the version that brought it in. */
export function rulesIn(history: readonly PolicyVersion[], span: Span): RuleRow[] {
  const ruleAt = (at: number, id: string): Rule | undefined => own(history[at]?.policy.rules, id);
  const rows = history.flatMap((version, at) =>
    Object.entries(version.policy.rules ?? {}).flatMap(([id, rule]): RuleRow[] => {
      if (version.time > span.to || isSame(rule, ruleAt(at - 1, id))) return [];
      const replaced = history.find((_, later) => later > at && !isSame(rule, ruleAt(later, id)))?.time;
      const lapsed = rule.until && new Date(rule.until).toISOString();
      const [end] = [replaced, lapsed].filter((time) => time !== undefined).sort();
      if (end !== undefined && (end < span.from || end < version.time)) return [];
      const kind = rule.permit === undefined ? (rule.kind ?? "mandatory") : "permit";
      const ended = end !== undefined && end <= span.to ? end : undefined;
      return [{ ...versionRow(version), id, text: rule.text, logic: logicOf(rule), kind, ended }];
    }),
  );
  return rows.sort((first, second) => first.id.localeCompare(second.id, "en") || first.version - second.version);
}

function logicOf({ forbid, permit, when, needs, agents }: Rule): string {
  const parts = Object.entries({ forbid, permit, when, needs, agents: agents?.join(", ") });
  return parts.flatMap(([name, value]) => (value === undefined ? [] : `${name}: ${value}`)).join("\n");
}
