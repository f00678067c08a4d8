import { type ErrorCode, HoldfastError } from "../../core/records/errors.ts";
import { own } from "../../core/records/json.ts";

export const PASSWORD_LENGTH = { least: 12, most: 256 };

// A problem travels in a URL by its name, so a forged link cannot put words on the sign-in page.
const PROBLEMS = {
  wrong_password: ["unauthenticated", "That id and password do not match."],
  too_many_attempts: ["busy", "Too many attempts. Wait 15 minutes, or ask for a new invite."],
  overloaded: ["busy", "Many people are signing in. Try again in a moment."],
  bad_password: ["invalid", `A password has ${PASSWORD_LENGTH.least} to ${PASSWORD_LENGTH.most} characters.`],
  bad_invite: ["not_found", "This invite has been used, has expired, or was replaced or withdrawn. Ask for a new one."],
  not_linked: ["unauthenticated", "That account is not linked to anyone in the policy. An invite links it."],
  already_linked: ["conflict", "That account is already linked to another person."],
  stale_challenge: ["unauthenticated", "That attempt took too long, or was already used. Try again."],
  wrong_origin: ["unauthenticated", "A passkey signs in only at this server's public URL."],
  unknown_passkey: [
    "unauthenticated",
    "That passkey lets nobody in here: the policy does not list it, or its holder's access has ended.",
  ],
  awaits_votes: ["unauthenticated", "That passkey still waits for the authorities' votes. It works once they are in."],
  not_listed: ["unauthenticated", "The policy does not list this person."],
} satisfies Record<string, [ErrorCode, string]>;

export function signInError(problem: keyof typeof PROBLEMS): HoldfastError {
  const [code, message] = PROBLEMS[problem];
  return new HoldfastError(code, message, { problem });
}

/** Also takes next-auth's own names, such as `OAuthCallback`. */
export function describeProblem(problem: string): string {
  if (/^(OAuth|Callback$)/.test(problem))
    return "Single sign-on did not finish. Try again; the server's log has the cause.";
  return own<[ErrorCode, string]>(PROBLEMS, problem)?.[1] ?? "Signing in failed. Try again.";
}
