"use client";
import {
  useMutation,
  type UseMutationResult,
  useQuery,
  useQueryClient,
  type UseQueryResult,
} from "@tanstack/react-query";
import { useSyncExternalStore } from "react";
import type { FoundingRequest } from "@/lib/server/founding/request.ts";
import type { FoundingView } from "@/lib/server/founding/view.ts";
import { postApi } from "../hooks/api.ts";

type WithoutToken<Request> = Request extends unknown ? Omit<Request, "token"> : never;
type FoundingAction = WithoutToken<FoundingRequest>;

function onHashChange(notify: () => void): () => void {
  window.addEventListener("hashchange", notify);
  return () => window.removeEventListener("hashchange", notify);
}

/** The link's fragment. Undefined on the server, which never sees it. */
export function useFoundingToken(): string | undefined {
  return useSyncExternalStore<string | undefined>(
    onHashChange,
    () => window.location.hash.slice(1),
    () => undefined,
  );
}

function send(token: string | undefined, move: FoundingAction): Promise<FoundingView> {
  return postApi("/api/found", { body: { ...move, token: token ?? "" } });
}

/** Follows what the other founders do, until the ledger is founded. */
export function useFoundingView(token: string | undefined): UseQueryResult<FoundingView> {
  return useQuery({
    queryKey: ["founding", token],
    queryFn: () => send(token, { act: "look" }),
    enabled: Boolean(token),
    refetchInterval: ({ state }) => (state.data?.plan && !state.data.founded ? 2000 : false),
  });
}

/** A move may be a function, for one that must be signed first. */
export function useFoundingAction(): UseMutationResult<
  FoundingView,
  Error,
  FoundingAction | (() => Promise<FoundingAction>)
> {
  const token = useFoundingToken();
  const queries = useQueryClient();
  return useMutation({
    mutationFn: async (move) => send(token, typeof move === "function" ? await move() : move),
    onSuccess: async (view) => {
      await queries.cancelQueries({ queryKey: ["founding", token] });
      queries.setQueryData(["founding", token], view);
    },
  });
}
