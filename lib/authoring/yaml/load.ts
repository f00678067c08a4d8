import { Document, isScalar, visit, type Scalar, type YAMLSeq } from "yaml";
import { isJsonObject } from "../../core/records/json.ts";
import type { Policy } from "../../core/records/policy.ts";
import { VERBS } from "../../core/records/scope.ts";
import { refusal } from "../../core/policy/validate/problem.ts";
import { policyProblems, type PolicyOptions } from "../../core/policy/validate/validate.ts";
import { describePlaced, parseYamlWithPlaces, placeProblems, type PlacedProblem } from "./places.ts";

export interface PolicyTextOptions extends PolicyOptions {
  /** The name that errors give the text. */
  file?: string;
}

function readPolicy(text: string, options: PolicyOptions): { value: unknown; problems: PlacedProblem[] } {
  const yaml = parseYamlWithPlaces(text);
  if (yaml.problems.length > 0) return yaml;
  const value = yaml.value ?? {};
  return { value, problems: placeProblems(yaml, policyProblems(value, options)) };
}

/** Reads YAML or JSON. Throws `invalid` with each problem's place, also in `details.problems`. */
export function parsePolicyText(text: string, options: PolicyTextOptions = {}): Policy {
  const { value, problems } = readPolicy(text, options);
  if (problems.length === 0) return value as Policy;
  const describe = (problem: PlacedProblem): string => describePlaced(options.file ?? "policy", problem);
  throw refusal("The policy is not valid", problems, describe);
}

const SECTION_ORDER =
  "name authorities people ratification retention roles agents enrolment tools labels combinations rules gate".split(
    " ",
  );
const FIELD_ORDER = [
  ..."name text role owner kind priority until agents projects forbid permit when needs quorum patterns samples paths labels".split(
    " ",
  ),
  ...VERBS,
  ..."named wholly sweeping measured except exceptOwn exceptListed arg above below in notIn with".split(" "),
];
const LONGEST_INLINE_LIST = 80;

/** The ledger does not keep the order of keys, so one is imposed: equal policies then print alike. */
function ordered(value: unknown, depth: number): unknown {
  if (Array.isArray(value)) return value.map((item: unknown): unknown => ordered(item, depth));
  if (!isJsonObject(value)) return value;
  const order: readonly string[] = depth === 0 ? SECTION_ORDER : depth === 1 ? ["quorum"] : FIELD_ORDER;
  const rank = (key: string): number => (order.includes(key) ? order.indexOf(key) : order.length);
  const keys = Object.keys(value).filter((key: string): boolean => value[key] !== undefined);
  keys.sort((a: string, b: string): number => rank(a) - rank(b) || (a < b ? -1 : 1));
  return new Map(keys.map((key: string): [string, unknown] => [key, ordered(value[key], depth + 1)]));
}

export function policyToYaml(policy: Policy): string {
  const document = new Document(ordered(policy, 0), { aliasDuplicateObjects: false });
  visit(document, {
    Scalar(_key: unknown, scalar: Scalar): void {
      // Unquoted, "<<" would be read back as a merge, and a line break could pass for structure in a diff.
      if (typeof scalar.value === "string" && /^<<$|[\p{Cc}\p{Cf}\u2028\u2029]/u.test(scalar.value))
        scalar.type = "QUOTE_DOUBLE";
    },
    Seq(_key: unknown, list: YAMLSeq): void {
      const texts = list.items.map((item: unknown): string => (isScalar(item) ? String(item.value) : ""));
      list.flow = list.items.every(isScalar) && texts.join(", ").length <= LONGEST_INLINE_LIST;
    },
  });
  return document.toString({ lineWidth: 0, flowCollectionPadding: false, blockQuote: false, doubleQuotedAsJSON: true });
}
