import { timingSafeEqual } from "node:crypto";
import { sha256 } from "../../core/crypto/hash.ts";
import { HoldfastError } from "../../core/records/errors.ts";
import type { Ceremony, FounderState } from "../../services/admin/founding/store-ceremony.ts";
import type { Settings } from "../runtime.ts";

/** Derived from the gate's key, so a restart prints the same link and no token is stored. */
export function foundingToken({ secret }: Settings, founder?: FounderState): string {
  return secret(founder ? `founding/founder/${founder.nonce}` : "founding/organiser");
}

/** The token is in the fragment, which a browser sends to no server, proxy or log. */
export function foundingLink(settings: Settings, founder?: FounderState): string {
  return `${settings.publicUrl}/found#${foundingToken(settings, founder)}`;
}

/** The founder whose link this is, or "organiser" for the one that `serve` printed. */
export function bearerOf(
  settings: Settings,
  ceremony: Ceremony | undefined,
  token: string,
): FounderState | "organiser" {
  const matches = (founder?: FounderState): boolean =>
    timingSafeEqual(sha256(token), sha256(foundingToken(settings, founder)));
  const bearer = matches() ? "organiser" : ceremony?.seats.find(matches);
  if (bearer) return bearer;
  throw new HoldfastError(
    "forbidden",
    "This founding link does not work. Use the one that holdfast serve printed, or that the organiser sent you.",
  );
}
