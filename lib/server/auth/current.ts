import { decode } from "next-auth/jwt";
import { cookies, headers } from "next/headers";
import { redirect } from "next/navigation";
import { cache } from "react";
import { HoldfastError } from "../../core/records/errors.ts";
import { seenBy } from "../../ledger/sight/seen-by.ts";
import { type Runtime, runtime } from "../runtime.ts";
import { cookieFor, signInSecret } from "./cookies.ts";
import { localPath } from "./local-path.ts";
import { PATH_HEADER } from "./request-headers.ts";
import { sessionViewer } from "./sessions.ts";
import type { Permission, Viewer } from "./viewer.ts";

export type FoundedRuntime = Runtime & { ledger: NonNullable<Runtime["ledger"]> };

/** With the whole ledger: for what comes before sign-in. */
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
 * How a route or a page treats somebody who is limited to teams or to a period. It is handed `seenBy` them.
 * `filtered`: all that it gives or changes is in that ledger's sight. `common`: it holds nothing about any agent's work.
 * `refused`, the default: they cannot open it.
 */
export type SightUse = "filtered" | "common" | "refused";

export interface Door {
  permission: Permission;
  sight?: SightUse;
}

export type ViewerRuntime = FoundedRuntime & { viewer: Viewer };

/** Undefined where the viewer is limited and the door is not made for that. */
export function runtimeFor(viewer: Viewer, { sight = "refused" }: Pick<Door, "sight">): ViewerRuntime | undefined {
  const founded = foundedRuntime();
  const ledger = seenBy(founded.ledger, viewer.id);
  return ledger.sight && sight === "refused" ? undefined : { ...founded, ledger, viewer };
}

/**
 * Call it first in every server component that reads data, and read through the ledger that it gives. The layout's own
 * call does not cover a page, because Next renders the two apart.
 */
export async function requireViewer({ permission = "view", sight }: Partial<Door> = {}): Promise<ViewerRuntime> {
  await requireFounded();
  const viewer = await currentViewer();
  if (!viewer) {
    const next = localPath((await headers()).get(PATH_HEADER));
    redirect(next === "/" ? "/sign-in" : `/sign-in?${new URLSearchParams({ next })}`);
  }
  if (!viewer.can[permission]) redirect(`/no-access?needs=${permission}`);
  return runtimeFor(viewer, { sight }) ?? redirect("/no-access?needs=sight");
}
