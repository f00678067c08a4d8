import { keysOf } from "@/lib/core/records/people.ts";
import { dashboardRoute } from "@/lib/server/auth/route.ts";
import { offerLogin } from "@/lib/services/enrolment/offer-login.ts";

export const GET = dashboardRoute(
  { permission: "view", sight: "common", params: ["code"] },
  async ({ ledger, params, viewer, settings }) => {
    const offer = await offerLogin(ledger, params.code, viewer.id);
    const keys = keysOf(ledger.head.governance.policy, viewer.id, ledger.now);
    const passkeys = keys.filter((key) => key.startsWith("passkey:"));
    const signsInDemo = settings.demoSigner?.(viewer.id) !== undefined;
    return { offer, passkeys, hasKeyFile: keys.length > passkeys.length, signsInDemo };
  },
);
