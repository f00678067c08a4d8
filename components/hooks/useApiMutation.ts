"use client";
import { useMutation, type UseMutationResult, useQueryClient } from "@tanstack/react-query";
import { useRouter } from "next/navigation";
import type { HoldfastError } from "@/lib/core/records/errors.ts";
import { fetchApi } from "./api.ts";

interface MutationOptions<Body, Data> {
  method?: "POST" | "PUT" | "PATCH" | "DELETE";
  onSuccess?: (data: Data, body: Body) => void;
  /** False for a call that changes nothing, such as a preview. */
  refresh?: boolean;
}

/** `mutate(body)` sends JSON. Afterwards every query and server component on the page is loaded again. */
export function useApiMutation<Body = void, Data = unknown>(
  path: string | ((body: Body) => string),
  { method = "POST", onSuccess, refresh = true }: MutationOptions<Body, Data> = {},
): UseMutationResult<Data, HoldfastError, Body> {
  const queries = useQueryClient();
  const router = useRouter();
  return useMutation<Data, HoldfastError, Body>({
    mutationFn: (body) => fetchApi<Data>(typeof path === "string" ? path : path(body), { method, body }),
    onSuccess: async (data, body) => {
      if (refresh) router.refresh();
      onSuccess?.(data, body);
      if (refresh) await queries.invalidateQueries();
    },
  });
}
