import { enrolmentMessage } from "@/lib/core/records/enrolment-messages.ts";
import { HoldfastError } from "@/lib/core/records/errors.ts";
import { confirmationSchema } from "@/lib/gate/schemas/enrolment.ts";
import { dashboardRoute } from "@/lib/server/auth/route.ts";
import { confirmLogin } from "@/lib/services/enrolment/answer-login.ts";
import { offerLogin } from "@/lib/services/enrolment/offer-login.ts";

export const POST = dashboardRoute(
  { permission: "view", sight: "common", params: ["code"], body: confirmationSchema.partial({ signature: true }) },
  async ({ ledger, params: { code }, body, viewer, settings }) => {
    if (body.person !== viewer.id) {
      throw new HoldfastError("conflict", `This browser is now signed in as ${viewer.id}. Reload the page.`);
    }
    if (body.signature !== undefined) return confirmLogin(ledger, code, { ...body, signature: body.signature });
    // Only the demo's fictional people have a key on the server.
    const signer = settings.demoSigner?.(viewer.id);
    if (!signer) throw new HoldfastError("bad_signature", "An enrolment needs its person's signature.");
    const offer = await offerLogin(ledger, code, viewer.id);
    const signature = signer.sign(enrolmentMessage(offer.ledger, { ...offer, ...body }));
    return confirmLogin(ledger, code, { ...body, signature });
  },
);
