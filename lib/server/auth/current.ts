import { decode } from "next-auth/jwt";
import { cookies, headers } from "next/headers";
import { redirect } from "next/navigation";
import { cache } from "react";
import { HoldfastError } from "../../core/records/errors.ts";
import { type Runtime, runtime } from "../runtime.ts";
import { cookieFor, signInSecret } from "./cookies.ts";
import { localPath } from "./local-path.ts";
import { PATH_HEADER } from "./request-headers.ts";
import { sessionViewer } from "./sessions.ts";
import type { Permission, Viewer } from "./viewer.ts";

export type FoundedRuntime = Runtime & { ledger: NonNullable<Runtime["ledger"]> };

/** For route handlers, and for pages once `requireViewer` has returned. */
export function foundedRuntime(): FoundedRuntime {
  const current = runtime();
  if (!current.ledger) throw new HoldfastError("unavailable", "No ledger has been founded here yet.");
  return { ...current, ledger: current.ledger };
}

/** For pages. Reading the headers first also keeps Next from rendering the page at build time, with no server. */
export async function requireFounded(): Promise<FoundedRuntime> {
  await headers();
  if (!runtime().ledger) redirect("/found");
  return foundedRuntime();
}

export const currentViewer = cache(async (): Promise<Viewer | undefined> => {
  const jar = await cookies();
  const token = jar.get(cookieFor("session").name)?.value;
  const session = await decode({ token, secret: signInSecret() }).catch(() => null);
  const founded = foundedRuntime();
  return session?.sub ? sessionViewer(founded, session.sub, founded.settings) : undefined;
});

/**
 * Call it first in every server component that reads data. The layout's own call does not cover a page, because
 * Next renders the two apart.
 */
export async function requireViewer(permission: Permission = "view"): Promise<Viewer> {
  await requireFounded();
  const viewer = await currentViewer();
  if (!viewer) {
    const next = localPath((await headers()).get(PATH_HEADER));
    redirect(next === "/" ? "/sign-in" : `/sign-in?${new URLSearchParams({ next })}`);
  }
  if (!viewer.can[permission]) redirect(`/no-access?needs=${permission}`);
  return viewer;
}
