import { type ErrorCode, HoldfastError } from "@/lib/core/records/errors.ts";
import type { Answer, Body, GetPath, Input, OptionsArgument, PostPath, QueryValue } from "./routes.ts";

interface ErrorBody {
  error?: { code: ErrorCode; message: string };
}

export interface UntypedInput {
  params?: Record<string, string | number>;
  query?: Record<string, QueryValue>;
  body?: unknown;
  signal?: AbortSignal;
}

/** Adds those query parameters that have a value to a path. */
export function withQuery(path: string, query: Record<string, QueryValue>): string {
  const given = Object.entries(query).filter(([, value]) => value !== undefined && value !== null && value !== "");
  const text = new URLSearchParams(given.map(([name, value]) => [name, String(value)])).toString();
  return text ? `${path}?${text}` : path;
}

export function getApi<P extends GetPath>(
  path: P,
  ...[input]: OptionsArgument<Input<P> & { signal?: AbortSignal }>
): Promise<Answer<P>> {
  return fetchJson("GET", path, input as UntypedInput) as Promise<Answer<P>>;
}

export function postApi<P extends PostPath>(
  path: P,
  input: Input<P, "POST"> & { body: Body<P>; signal?: AbortSignal },
): Promise<Answer<P, "POST">> {
  return fetchJson("POST", path, input as UntypedInput) as Promise<Answer<P, "POST">>;
}

async function send(
  method: "GET" | "POST",
  path: string,
  { params = {}, query = {}, body, signal }: UntypedInput = {},
): Promise<Response> {
  const filled = path.replace(/\[(\w+)\]/g, (_, name: string) => encodeURIComponent(params[name] ?? ""));
  const sent =
    body === undefined ? {} : { body: JSON.stringify(body), headers: { "content-type": "application/json" } };
  return fetch(withQuery(filled, query), { method, signal, ...sent }).catch((error: unknown) => {
    throw signal?.aborted ? error : new HoldfastError("unavailable", "The server could not be reached.");
  });
}

/** The untyped call under the others. A refusal is thrown as a HoldfastError with the server's code and message. */
export async function fetchJson(method: "GET" | "POST", path: string, input?: UntypedInput): Promise<unknown> {
  return answerOf(await send(method, path, input));
}

/** Has the browser save the file that a route gives, once all of it has come. Gives its name. */
export async function saveFile(method: "GET" | "POST", path: string, input?: UntypedInput): Promise<string> {
  const response = await send(method, path, input);
  if (!response.ok) await answerOf(response);
  const file = await response.blob().catch(() => {
    throw new HoldfastError("unavailable", "The download broke off, so nothing was saved.");
  });
  const download = /filename="(.+)"/.exec(response.headers.get("content-disposition") ?? "")?.[1] ?? "download";
  const href = URL.createObjectURL(file);
  Object.assign(document.createElement("a"), { href, download }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
  return download;
}

async function answerOf(response: Response): Promise<unknown> {
  const answer: unknown = await response.json().catch(() => undefined);
  if (response.ok && answer !== undefined) return answer;
  const error = (answer as ErrorBody | undefined)?.error;
  if (!error)
    throw new HoldfastError("unavailable", `The server's answer could not be read (status ${response.status}).`);
  const { code, message, ...details } = error;
  if (code === "unauthenticated" && window.location.pathname !== "/sign-in") {
    window.location.assign(withQuery("/sign-in", { next: window.location.pathname + window.location.search }));
  }
  throw new HoldfastError(code, message, details);
}
