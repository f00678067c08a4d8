import { describeProblem } from "@/lib/server/auth/problems.ts";
import { fetchJson } from "../hooks/api.ts";

/**
 * Posts one of next-auth's forms and returns where it says to go. Its own client always follows that address, which
 * would move somebody from 127.0.0.1 to localhost, where their cookie is not.
 */
export async function postAuth(action: string, fields: Record<string, string> = {}): Promise<string> {
  const { csrfToken } = (await fetchJson("GET", "/api/auth/csrf")) as { csrfToken: string };
  const body = new URLSearchParams({ ...fields, csrfToken, json: "true" });
  const response = await fetch(`/api/auth/${action}`, { method: "POST", body });
  const answer = (await response.json().catch(() => ({}))) as { url?: string };
  if (!answer.url) throw new Error(describeProblem("failed"));
  const { searchParams } = new URL(answer.url, window.location.href);
  const problem = searchParams.get("error") ?? (searchParams.has("csrf") ? "failed" : undefined);
  if (problem) throw new Error(describeProblem(problem));
  return answer.url;
}
