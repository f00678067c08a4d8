"use client";
import {
  keepPreviousData,
  useMutation,
  type UseMutationResult,
  useQuery,
  useQueryClient,
  type UseQueryResult,
} from "@tanstack/react-query";
import { useRouter } from "next/navigation";
import type { HoldfastError } from "@/lib/core/records/errors.ts";
import { fetchJson, type UntypedInput } from "./api.ts";
import {
  type Answer,
  type Body,
  type GetPath,
  type Input,
  type OptionsArgument,
  type PostPath,
  REFRESHES,
} from "./routes.ts";

const LIVE_INTERVAL = 3000;

interface ApiOptions<Data> {
  /** While false, nothing is fetched. */
  enabled?: boolean;
  /** Asks again every three seconds, or every so many milliseconds, while the tab is visible. */
  live?: boolean | number;
  /** With `live`: stops asking after an error, or once this returns false. */
  liveWhile?: (data: Data | undefined) => boolean;
  /** With `live`: asks while the tab is hidden, too. */
  inBackground?: boolean;
  /** Keeps the last data while the next loads, so that a list does not blink when a filter changes. */
  keepPrevious?: boolean;
  /** Loads once for each visit, and again only after a mutation or `refetch`. */
  once?: boolean;
  /** Something else that the answer depends on, such as the policy's version. */
  cacheKey?: string | number;
}

/** Reads a route: `useApi("/api/dashboard/agents/[id]", { params: { id }, live: true })`. */
export function useApi<P extends GetPath>(
  path: P,
  ...[options]: OptionsArgument<Input<P> & ApiOptions<Answer<P>>>
): UseQueryResult<Answer<P>, HoldfastError> {
  const {
    params,
    query,
    enabled,
    live = false,
    liveWhile,
    inBackground,
    keepPrevious,
    once,
    cacheKey,
  } = (options ?? {}) as UntypedInput & ApiOptions<Answer<P>>;
  const interval = live === true ? LIVE_INTERVAL : live;
  return useQuery<Answer<P>, HoldfastError>({
    queryKey: [path, params, query, cacheKey],
    queryFn: ({ signal }) => fetchJson("GET", path, { params, query, signal }) as Promise<Answer<P>>,
    enabled,
    refetchInterval: ({ state }) => (!liveWhile || (!state.error && liveWhile(state.data))) && interval,
    refetchIntervalInBackground: inBackground,
    placeholderData: keepPrevious ? keepPreviousData : undefined,
    ...(once && { staleTime: Infinity, gcTime: 0 }),
  });
}

/** Returns a function that loads again what a POST to `path` changes. A query's key must start with its route. */
export function useRefreshAfter(path: PostPath): () => Promise<void> {
  const [queries, router] = [useQueryClient(), useRouter()];
  const changed = REFRESHES[path];
  return () => {
    if (changed.includes("page")) router.refresh();
    return queries.invalidateQueries({
      predicate: ({ queryKey }) => changed.some((route) => `${queryKey[0]}/`.startsWith(`${route}/`)),
    });
  };
}

type Variables<P extends PostPath> = Body<P> extends undefined ? void : Body<P>;
export type ApiMutation<P extends PostPath> = UseMutationResult<Answer<P, "POST">, HoldfastError, Variables<P>>;

interface MutationOptions<P extends PostPath> {
  onSuccess?: (answer: Answer<P, "POST">, body: Variables<P>) => void;
}

/** `mutate(body)` posts JSON, and stays pending until what it changed has been loaded again. */
export function useApiMutation<P extends PostPath>(
  path: P,
  ...[options]: OptionsArgument<Input<P, "POST"> & MutationOptions<P>>
): ApiMutation<P> {
  const { params, query, onSuccess } = (options ?? {}) as UntypedInput & MutationOptions<P>;
  const refresh = useRefreshAfter(path);
  return useMutation({
    mutationFn: (body) => fetchJson("POST", path, { params, query, body }) as Promise<Answer<P, "POST">>,
    onSuccess: (answer, body) => {
      const refreshed = refresh();
      onSuccess?.(answer, body);
      return refreshed;
    },
  });
}
