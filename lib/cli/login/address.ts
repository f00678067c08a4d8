import { HoldfastError } from "../../core/records/errors.ts";

const LOOPBACK = /^(?:localhost|127(?:\.\d+){3}|\[::1\])$/;

/** A gate's origin, from whatever part of its address somebody has pasted. */
export function gateOrigin(typed: string): string {
  const text = typed.trim();
  const hasScheme = /^[a-z][\w+.-]*:\/\//i.test(text);
  const whole = hasScheme ? text : `https://${text}`;
  const url = URL.canParse(whole) ? new URL(whole) : undefined;
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password) {
    throw new HoldfastError("invalid", "The gate's address must be a plain URL, such as https://holdfast.example.com.");
  }
  const isLoopback = LOOPBACK.test(url.hostname);
  if (isLoopback && !hasScheme) return new URL(`http://${text}`).origin;
  if (url.protocol === "http:" && !isLoopback) {
    const cause = `Over plain http, anyone on the way to ${url.host} could read the token and forge the gate's answers.`;
    throw new HoldfastError("invalid", `${cause} Use its https address.`);
  }
  return url.origin;
}
