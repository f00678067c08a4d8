import { isOpenTo } from "../../core/checks/listed.ts";
import { enrolmentBar, mayResume, placesTaken, roleRefusal } from "../../core/governance/enrol.ts";
import type { Governance } from "../../core/governance/state.ts";
import { enrolmentOf, type EnrolmentTerms, type LoginState } from "../../core/records/enrolment.ts";
import { own } from "../../core/records/json.ts";
import type { Scope } from "../../core/records/scope.ts";
import { TrajectoryLabels } from "../../extract/trajectory-labels.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import type { Login } from "../../ledger/tables/logins.ts";
import { loginStateOf, loginWithCode, NO_ENROLMENT } from "./start-login.ts";

export interface RoleOffer {
  role: string;
  scope: Scope;
  lifetime: string;
  /** The earlier agent that the laptop would go on as. */
  resumes?: string;
  /** Why it cannot be had just now, and the person's agents that take up its places. */
  refusal?: string;
  taken: { agent: string; name?: string; time: string }[];
}

/** What a person is shown of a login. With a role's part, it is all that they sign. */
export interface LoginOffer extends Omit<EnrolmentTerms, "role" | "resumes"> {
  ledger: string;
  status: LoginState["status"];
  agent?: string;
  /** Why this person can confirm nothing. */
  refusal?: string;
  /** Those open to them, the likeliest first. */
  roles: RoleOffer[];
}

/** A name that holds a labelled value is left out, since it would stay on the ledger for ever. */
export function laptopTerms({ policy }: Governance, login: Login): Omit<EnrolmentTerms, "person" | "role"> {
  const { key, token, name } = login.request;
  const isLabelled = name !== undefined && TrajectoryLabels.empty.matcher(policy).find(name).length > 0;
  return { key, token, name: isLabelled ? undefined : name, until: new Date(login.until).toISOString() };
}

export async function offerLogin(ledger: Ledger, code: string, person: string): Promise<LoginOffer> {
  const login = await loginWithCode(ledger, code);
  const { governance } = await ledger.currentHead();
  const { policy, enrolled } = governance;
  const { now } = ledger;
  const { agent: earlier, signature: handover } = login.request.resumes ?? {};
  const entries = Object.entries(policy.enrolment ?? {});
  const roles = entries.flatMap(([role, entry]): RoleOffer[] => {
    if (!isOpenTo(policy, { person, role })) return [];
    const goesOn = mayResume(governance, { ...login.request, person, role, resumes: earlier, handover });
    const asked = { person, role, resumes: goesOn ? earlier : undefined };
    const taken = placesTaken(governance, asked, now).map((agent) => {
      const { name, time } = enrolled.get(agent)!;
      return { agent, name, time };
    });
    const { scope } = own(policy.roles, role)!;
    const refusal = roleRefusal(governance, asked, now);
    return [{ role, scope, lifetime: enrolmentOf(entry).lifetime, resumes: asked.resumes, refusal, taken }];
  });
  const rank = ({ role, resumes }: RoleOffer): number => (role === login.request.role ? 0 : resumes ? 1 : 2);
  const closed =
    entries.length === 0
      ? NO_ENROLMENT
      : `No role is open to ${person}. An authority can add them to who, under enrolment in the policy.`;
  const state = loginStateOf(governance, login, now);
  return {
    ledger: governance.ledger,
    person,
    ...laptopTerms(governance, login),
    status: state.status,
    agent: state.status === "enrolled" ? state.credential.agent : undefined,
    refusal: roles.length === 0 ? closed : enrolmentBar(governance, person, now),
    roles: roles.sort((first, second) => rank(first) - rank(second)),
  };
}
