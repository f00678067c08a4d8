import { type ErrorCode, HoldfastError } from "@/lib/core/records/errors.ts";

interface ErrorBody {
  error?: { code: ErrorCode; message: string };
}

/** `/api/dashboard/steps` with those query parameters that have a value. */
export function withQuery(path: string, query: Record<string, string | number | boolean | null | undefined>): string {
  const given = Object.entries(query).filter(([, value]) => value !== undefined && value !== null && value !== "");
  const text = new URLSearchParams(given.map(([name, value]) => [name, String(value)])).toString();
  return text ? `${path}?${text}` : path;
}

/** Calls the server with JSON. A refusal is thrown as a HoldfastError, with the server's code, message and details. */
export async function fetchApi<Data>(
  path: string,
  { method = "GET", body, signal }: { method?: string; body?: unknown; signal?: AbortSignal } = {},
): Promise<Data> {
  const sent =
    body === undefined ? {} : { body: JSON.stringify(body), headers: { "content-type": "application/json" } };
  const response = await fetch(path, { method, signal, ...sent }).catch((error: unknown) => {
    throw signal?.aborted ? error : new HoldfastError("unavailable", "The server could not be reached.");
  });
  const answer: unknown = await response.json().catch(() => undefined);
  if (response.ok && answer !== undefined) return answer as Data;
  const error = (answer as ErrorBody | undefined)?.error;
  if (!error)
    throw new HoldfastError("unavailable", `The server's answer could not be read (status ${response.status}).`);
  const { code, message, ...details } = error;
  if (code === "unauthenticated" && window.location.pathname !== "/sign-in") {
    window.location.assign(withQuery("/sign-in", { next: window.location.pathname + window.location.search }));
  }
  throw new HoldfastError(code, message, details);
}
