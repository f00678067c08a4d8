import { generatePrivateKeyPem, signerFromPem } from "../../../core/crypto/signature.ts";
import { policyProblems } from "../../../core/policy/validate/validate.ts";
import { parseYamlWithPlaces, type PlacedProblem, placeProblems } from "../../../authoring/yaml/places.ts";
import { isJsonObject } from "../../../core/records/json.ts";
import { ID_PATTERN } from "../../../core/records/names.ts";
import type { Policy } from "../../../core/records/policy.ts";

export const MOST_FOUNDERS = 20;

/** All that the organiser decides. It runs in the browser too, for live errors. */
export interface Plan {
  founders: { id: string; name: string }[];
  quorum: number;
  selfApproval: boolean;
  /** YAML or JSON. Its own authorities, quorum and selfApproval give way to those above. */
  policyText: string;
}

export interface PlanProblems {
  /** With the founders or the quorum. */
  people: string[];
  policy: PlacedProblem[];
}

/** Only valid for a plan with no problems. `keys` are the founders', in order. */
export function policyOf(plan: Plan, keys: readonly string[]): Policy {
  return merged(parseYamlWithPlaces(plan.policyText).value, plan, keys) as Policy;
}

function merged(written: unknown, { founders, quorum, selfApproval }: Plan, keys: readonly string[]): unknown {
  const sections = written ?? {};
  if (!isJsonObject(sections)) return sections;
  const authorities = Object.fromEntries(founders.map(({ id, name }, at) => [id, { name, keys: [keys[at]] }]));
  const ratification = { ...(isJsonObject(sections.ratification) ? sections.ratification : {}), quorum, selfApproval };
  return { ...sections, authorities, ratification };
}

const standIns: string[] = [];

/** Checks the policy before anybody has a key, with keys whose private halves are thrown away. */
export function problemsOf(plan: Plan): PlanProblems {
  while (standIns.length < plan.founders.length) standIns.push(signerFromPem(generatePrivateKeyPem()).publicKey);
  const yaml = parseYamlWithPlaces(plan.policyText);
  const ofForm = formProblems(plan);
  if (yaml.problems.length > 0) return { people: ofForm, policy: yaml.problems };
  const found = policyProblems(merged(yaml.value, plan, standIns), { needsAuthorities: true });
  const isOfForm = ({ path }: (typeof found)[number]): boolean =>
    path[0] === "authorities" || (path[0] === "ratification" && path[1] === "quorum");
  return {
    people: ofForm.length > 0 ? ofForm : found.filter(isOfForm).map(({ message }) => `Authorities: ${message}.`),
    policy: placeProblems(
      yaml,
      found.filter((problem) => !isOfForm(problem)),
    ),
  };
}

function formProblems({ founders, quorum, selfApproval }: Plan): string[] {
  const ids = founders.map(({ id }) => id);
  if (founders.some(({ name }) => name.trim() === "")) return ["Give each authority a name."];
  if (!ids.every((id) => ID_PATTERN.test(id))) return ["An id is a letter or digit, then letters, digits or . _ : -"];
  if (new Set(ids).size < ids.length) return ["Two authorities have the same id."];
  if (quorum > ids.length) return [`A quorum of ${quorum} needs at least ${quorum} authorities.`];
  if (quorum < ids.length || selfApproval) return [];
  return [`A proposer's vote does not count, so a quorum of ${quorum} needs one more authority, or self-approval.`];
}
