import type { NextRequest } from "next/server";
import type { z, ZodType } from "zod";
import { parseStrictJson } from "../../core/crypto/strict-json.ts";
import { HoldfastError, isHoldfastError } from "../../core/records/errors.ts";
import { errorFields, log } from "../log.ts";
import { STATUS } from "../status.ts";
import { currentViewer, type Door, runtimeFor, type ViewerRuntime } from "./current.ts";
import { NEEDS_FULL_SIGHT, WHO_MAY } from "./viewer.ts";

/** What the browser sends and gets. `components/hooks/routes.ts` reads these types; they do not exist at run time. */
export interface RouteTypes {
  query?: unknown;
  body?: unknown;
  answer: unknown;
}

export type RouteHandler<Types extends RouteTypes, Param extends string = never> = ((
  request: NextRequest,
  route: { params: Promise<Record<Param, string>> },
) => Promise<Response>) & { types?: Types };

interface RouteOptions<Param, Query, Body> extends Door {
  /** The names in square brackets in the route's path. */
  params?: Param[];
  query?: Query;
  body?: Body;
}

interface RouteContext<Param extends string, Query, Body> extends ViewerRuntime {
  request: NextRequest;
  params: Record<Param, string>;
  query: z.output<Query>;
  body: z.output<Body>;
}

/**
 * A handler under `app/api/dashboard/`. It checks the permission and the sight, then the query and the JSON body
 * against their schemas. What `act` returns is sent as JSON, or as it is if it is a Response.
 */
export function dashboardRoute<
  Answer,
  Param extends string = never,
  Query extends ZodType = ZodType<undefined, undefined>,
  Body extends ZodType = ZodType<undefined, undefined>,
>(
  { permission, sight, query, body }: RouteOptions<Param, Query, Body>,
  act: (context: RouteContext<NoInfer<Param>, Query, Body>) => Answer,
): RouteHandler<{ query: z.input<Query>; body: z.input<Body>; answer: Awaited<Answer> }, Param> {
  return (request, route) =>
    respond(async () => {
      const viewer = await currentViewer();
      if (!viewer) throw new HoldfastError("unauthenticated", "Sign in first.");
      if (!viewer.can[permission]) throw new HoldfastError("forbidden", WHO_MAY[permission]);
      const seen = runtimeFor(viewer, { sight });
      if (!seen) throw new HoldfastError("forbidden", NEEDS_FULL_SIGHT);
      return act({
        ...seen,
        request,
        params: await route.params,
        query: (query && readQuery(request.nextUrl.searchParams, query)) as z.output<Query>,
        body: (body && (await readBody(request, body))) as z.output<Body>,
      });
    });
}

/** Sends what `act` returns or throws, with no sign-in check. */
export async function respond(act: () => unknown): Promise<Response> {
  let response: Response;
  try {
    const result = await act();
    response = result instanceof Response ? result : Response.json(result ?? null);
  } catch (error) {
    response = failure(error);
  }
  response.headers.set("cache-control", "no-store");
  return response;
}

function failure(error: unknown): Response {
  if (isHoldfastError(error)) {
    const { code, message, details } = error;
    return Response.json({ error: { ...details, code, message } }, { status: STATUS[code] });
  }
  log("error", "dashboard_request_failed", errorFields(error));
  if (process.env.HOLDFAST_DEV === "1") console.error(error);
  return Response.json(
    { error: { code: "unavailable", message: "The server failed. Its log says where." } },
    { status: 500 },
  );
}

/** A request's JSON body, or `invalid` with the first field that is wrong. */
export async function readBody<Body>(request: Request, schema: ZodType<Body>): Promise<Body> {
  return checked(parseStrictJson(await request.text()), schema);
}

/** The query parameters that have a value, checked in the same way. */
export function readQuery<Query>(query: URLSearchParams, schema: ZodType<Query>): Query {
  return checked(Object.fromEntries([...query].filter(([, value]) => value !== "")), schema);
}

function checked<Shape>(value: unknown, schema: ZodType<Shape>): Shape {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const [issue] = result.error.issues;
  throw new HoldfastError("invalid", [issue?.path.join("."), issue?.message].filter(Boolean).join(": "));
}
