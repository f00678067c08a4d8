import { defined } from "../core/records/json.ts";
import type { StepTerms } from "../core/records/record.ts";
import type { Action } from "../core/records/step.ts";

function mapValues<From, To>(
  table: Record<string, From> | undefined,
  map: (value: From) => To,
): Record<string, To> | undefined {
  return table && Object.fromEntries(Object.entries(table).map(([name, value]) => [name, map(value)]));
}

/** The part of an action that stays on the ledger for ever: its structure, without content or label values. */
export function termsOf(action: Action, pseudonym?: string): StepTerms | undefined {
  switch (action.type) {
    case "task": {
      const { scope, reserved, expires, uses, group, project } = action;
      const labels = mapValues(action.labels, ({ allow, budget }) => defined({ allow, budget }));
      const rules = mapValues(action.rules, (rule) => defined({ ...rule, text: undefined }));
      return defined({ scope, reserved, labels, rules, expires, uses, group, project, subject: pseudonym });
    }
    case "delegate":
      return defined({ to: action.to, scope: action.scope, expires: action.expires, uses: action.uses });
    case "memory.write":
      return defined({ key: action.key, permits: action.permits, source: action.source });
    case "memory.read":
      return { key: action.key };
    case "result":
      return defined({ of: action.of, ok: action.ok ?? undefined });
    case "changes":
      return { of: action.of };
    case "finish":
      return defined({ ok: action.ok, utility: action.utility });
    default:
      return undefined;
  }
}
