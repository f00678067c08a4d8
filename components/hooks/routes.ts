import type { RouteTypes } from "@/lib/server/auth/route.ts";

/** Every route that the dashboard calls. Only types are imported, so no server code reaches the browser. */
interface Routes {
  "/api/challenge": typeof import("@/app/api/challenge/route.ts");
  "/api/dashboard/agents": typeof import("@/app/api/dashboard/agents/route.ts");
  "/api/dashboard/agents/[id]": typeof import("@/app/api/dashboard/agents/[id]/route.ts");
  "/api/dashboard/agents/[id]/end": typeof import("@/app/api/dashboard/agents/[id]/end/route.ts");
  "/api/dashboard/connect": typeof import("@/app/api/dashboard/connect/route.ts");
  "/api/dashboard/evidence": typeof import("@/app/api/dashboard/evidence/route.ts");
  "/api/dashboard/evidence/export": typeof import("@/app/api/dashboard/evidence/export/route.ts");
  "/api/dashboard/evidence/exports": typeof import("@/app/api/dashboard/evidence/exports/route.ts");
  "/api/dashboard/evidence/report": typeof import("@/app/api/dashboard/evidence/report/route.ts");
  "/api/dashboard/evidence/verifier": typeof import("@/app/api/dashboard/evidence/verifier/route.ts");
  "/api/dashboard/filters": typeof import("@/app/api/dashboard/filters/route.ts");
  "/api/dashboard/learning/groups": typeof import("@/app/api/dashboard/learning/groups/route.ts");
  "/api/dashboard/learning/repairs": typeof import("@/app/api/dashboard/learning/repairs/route.ts");
  "/api/dashboard/learning/repairs/[id]/impact": typeof import("@/app/api/dashboard/learning/repairs/[id]/impact/route.ts");
  "/api/dashboard/ledger-health": typeof import("@/app/api/dashboard/ledger-health/route.ts");
  "/api/dashboard/logins/[code]": typeof import("@/app/api/dashboard/logins/[code]/route.ts");
  "/api/dashboard/logins/[code]/confirmation": typeof import("@/app/api/dashboard/logins/[code]/confirmation/route.ts");
  "/api/dashboard/logins/[code]/denial": typeof import("@/app/api/dashboard/logins/[code]/denial/route.ts");
  "/api/dashboard/motions": typeof import("@/app/api/dashboard/motions/route.ts");
  "/api/dashboard/motions/[id]": typeof import("@/app/api/dashboard/motions/[id]/route.ts");
  "/api/dashboard/motions/[id]/again": typeof import("@/app/api/dashboard/motions/[id]/again/route.ts");
  "/api/dashboard/motions/[id]/comments": typeof import("@/app/api/dashboard/motions/[id]/comments/route.ts");
  "/api/dashboard/motions/[id]/impact": typeof import("@/app/api/dashboard/motions/[id]/impact/route.ts");
  "/api/dashboard/motions/[id]/receipt": typeof import("@/app/api/dashboard/motions/[id]/receipt/route.ts");
  "/api/dashboard/motions/[id]/votes": typeof import("@/app/api/dashboard/motions/[id]/votes/route.ts");
  "/api/dashboard/motions/[id]/withdrawal": typeof import("@/app/api/dashboard/motions/[id]/withdrawal/route.ts");
  "/api/dashboard/motions/[id]/words": typeof import("@/app/api/dashboard/motions/[id]/words/route.ts");
  "/api/dashboard/motions/awaited-agents": typeof import("@/app/api/dashboard/motions/awaited-agents/route.ts");
  "/api/dashboard/motions/impact": typeof import("@/app/api/dashboard/motions/impact/route.ts");
  "/api/dashboard/motions/policy": typeof import("@/app/api/dashboard/motions/policy/route.ts");
  "/api/dashboard/motions/preview": typeof import("@/app/api/dashboard/motions/preview/route.ts");
  "/api/dashboard/motions/voter": typeof import("@/app/api/dashboard/motions/voter/route.ts");
  "/api/dashboard/overview": typeof import("@/app/api/dashboard/overview/route.ts");
  "/api/dashboard/people": typeof import("@/app/api/dashboard/people/route.ts");
  "/api/dashboard/people/invites": typeof import("@/app/api/dashboard/people/invites/route.ts");
  "/api/dashboard/people/invites/[id]/withdrawal": typeof import("@/app/api/dashboard/people/invites/[id]/withdrawal/route.ts");
  "/api/dashboard/people/own-keys": typeof import("@/app/api/dashboard/people/own-keys/route.ts");
  "/api/dashboard/policy": typeof import("@/app/api/dashboard/policy/route.ts");
  "/api/dashboard/policy/history": typeof import("@/app/api/dashboard/policy/history/route.ts");
  "/api/dashboard/policy/starter": typeof import("@/app/api/dashboard/policy/starter/route.ts");
  "/api/dashboard/requests": typeof import("@/app/api/dashboard/requests/route.ts");
  "/api/dashboard/requests/[id]": typeof import("@/app/api/dashboard/requests/[id]/route.ts");
  "/api/dashboard/requests/[id]/action": typeof import("@/app/api/dashboard/requests/[id]/action/route.ts");
  "/api/dashboard/requests/[id]/reveal": typeof import("@/app/api/dashboard/requests/[id]/reveal/route.ts");
  "/api/dashboard/requests/[id]/take-back": typeof import("@/app/api/dashboard/requests/[id]/take-back/route.ts");
  "/api/dashboard/requests/closed": typeof import("@/app/api/dashboard/requests/closed/route.ts");
  "/api/dashboard/requests/pulse": typeof import("@/app/api/dashboard/requests/pulse/route.ts");
  "/api/dashboard/requests/standing": typeof import("@/app/api/dashboard/requests/standing/route.ts");
  "/api/dashboard/retention": typeof import("@/app/api/dashboard/retention/route.ts");
  "/api/dashboard/retention/date": typeof import("@/app/api/dashboard/retention/date/route.ts");
  "/api/dashboard/retention/holds": typeof import("@/app/api/dashboard/retention/holds/route.ts");
  "/api/dashboard/review": typeof import("@/app/api/dashboard/review/route.ts");
  "/api/dashboard/review/dispositions": typeof import("@/app/api/dashboard/review/dispositions/route.ts");
  "/api/dashboard/review/groups/[id]": typeof import("@/app/api/dashboard/review/groups/[id]/route.ts");
  "/api/dashboard/steps": typeof import("@/app/api/dashboard/steps/route.ts");
  "/api/dashboard/steps/[index]": typeof import("@/app/api/dashboard/steps/[index]/route.ts");
  "/api/dashboard/steps/[index]/content": typeof import("@/app/api/dashboard/steps/[index]/content/route.ts");
  "/api/dashboard/steps/[index]/handoff": typeof import("@/app/api/dashboard/steps/[index]/handoff/route.ts");
  "/api/dashboard/steps/[index]/reveal": typeof import("@/app/api/dashboard/steps/[index]/reveal/route.ts");
  "/api/dashboard/steps/[index]/today": typeof import("@/app/api/dashboard/steps/[index]/today/route.ts");
  "/api/dashboard/subjects/export": typeof import("@/app/api/dashboard/subjects/export/route.ts");
  "/api/dashboard/subjects/lookups": typeof import("@/app/api/dashboard/subjects/lookups/route.ts");
  "/api/dashboard/trajectories": typeof import("@/app/api/dashboard/trajectories/route.ts");
  "/api/dashboard/trajectories/[id]/previews": typeof import("@/app/api/dashboard/trajectories/[id]/previews/route.ts");
  "/api/dashboard/trajectories/[id]/rows": typeof import("@/app/api/dashboard/trajectories/[id]/rows/route.ts");
  "/api/dashboard/trajectories/[id]/summary": typeof import("@/app/api/dashboard/trajectories/[id]/summary/route.ts");
  "/api/dashboard/viewer": typeof import("@/app/api/dashboard/viewer/route.ts");
  "/api/found": typeof import("@/app/api/found/route.ts");
  "/api/invite": typeof import("@/app/api/invite/route.ts");
  "/api/learner": typeof import("@/app/api/learner/route.ts");
}

type Method = "GET" | "POST";
type PathWith<M extends Method> = { [P in keyof Routes]: M extends keyof Routes[P] ? P : never }[keyof Routes];
export type GetPath = PathWith<"GET">;
export type PostPath = PathWith<"POST">;

type Part<P extends keyof Routes, M extends Method, Name extends keyof RouteTypes> =
  Routes[P] extends Record<M, { types?: infer Types }> ? (Name extends keyof Types ? Types[Name] : undefined) : never;

export type Answer<P extends keyof Routes, M extends Method = "GET"> = Part<P, M, "answer">;
export type Body<P extends PostPath> = Part<P, "POST", "body">;

export type QueryValue = string | number | boolean | null | undefined;
type ParamNames<P> = P extends `${string}[${infer Name}]${infer Rest}` ? Name | ParamNames<Rest> : never;
type WithParams<Name extends string> = [Name] extends [never]
  ? { params?: never }
  : { params: Record<Name, string | number> };
// Only the names are checked here. Most values come from the address bar, and the handler's schema checks them.
type WithQuery<Query> = [Query] extends [undefined]
  ? { query?: never }
  : object extends Query
    ? { query?: { [Name in keyof Query]: QueryValue } }
    : { query: { [Name in keyof Query]: QueryValue } };

/** The path parameters and query that a route takes. */
export type Input<P extends keyof Routes, M extends Method = "GET"> = WithParams<ParamNames<P>> &
  WithQuery<Part<P, M, "query">>;

/** A last argument that may be left out when none of its members is required. */
export type OptionsArgument<Options> = object extends Options ? [options?: Options] : [options: Options];

/** A route with all routes under it, or `page` for the server components on screen. */
type Refreshed = GetPath | "/api/dashboard" | "page";

const SHOWS_MOTIONS: Refreshed[] = [
  "page",
  "/api/dashboard/agents",
  "/api/dashboard/learning/repairs",
  "/api/dashboard/ledger-health",
  "/api/dashboard/motions",
  "/api/dashboard/overview",
  "/api/dashboard/people",
  "/api/dashboard/policy",
  "/api/dashboard/retention",
  "/api/dashboard/review",
  "/api/dashboard/steps",
];

/** What is loaded again after each POST. */
export const REFRESHES: Record<PostPath, Refreshed[]> = {
  "/api/challenge": [],
  "/api/dashboard/agents/[id]/end": ["/api/dashboard"],
  "/api/dashboard/evidence/export": ["/api/dashboard/evidence"],
  "/api/dashboard/logins/[code]/confirmation": ["/api/dashboard/agents", "/api/dashboard/logins/[code]"],
  "/api/dashboard/logins/[code]/denial": ["/api/dashboard/logins/[code]"],
  "/api/dashboard/motions": SHOWS_MOTIONS,
  "/api/dashboard/motions/[id]/again": SHOWS_MOTIONS,
  "/api/dashboard/motions/[id]/comments": ["/api/dashboard/motions"],
  // A vote can ratify a new policy, stop an agent or erase a trajectory.
  "/api/dashboard/motions/[id]/votes": ["page", "/api/dashboard"],
  "/api/dashboard/motions/[id]/withdrawal": SHOWS_MOTIONS,
  "/api/dashboard/motions/impact": [],
  "/api/dashboard/motions/preview": [],
  "/api/dashboard/people/invites": ["/api/dashboard/people"],
  "/api/dashboard/people/invites/[id]/withdrawal": SHOWS_MOTIONS,
  "/api/dashboard/people/own-keys": SHOWS_MOTIONS,
  "/api/dashboard/requests/[id]/reveal": [],
  "/api/dashboard/requests/[id]/take-back": ["/api/dashboard/requests"],
  "/api/dashboard/subjects/export": ["/api/dashboard/evidence", "/api/dashboard/subjects/lookups"],
  "/api/dashboard/subjects/lookups": ["/api/dashboard/subjects/lookups"],
  "/api/dashboard/retention/date": ["page", "/api/dashboard"],
  "/api/dashboard/retention/holds": ["/api/dashboard/motions", "/api/dashboard/retention"],
  "/api/dashboard/review/dispositions": [
    "page",
    "/api/dashboard/learning/repairs",
    "/api/dashboard/overview",
    "/api/dashboard/review",
    "/api/dashboard/steps",
    "/api/dashboard/trajectories",
  ],
  "/api/dashboard/steps/[index]/reveal": ["page", "/api/dashboard/steps/[index]"],
  "/api/found": [],
  "/api/invite": ["page"],
};
