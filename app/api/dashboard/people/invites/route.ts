import { inviteesSchema, invitePeople } from "@/lib/server/auth/passkey-invites.ts";
import { dashboardRoute } from "@/lib/server/auth/route.ts";

export const POST = dashboardRoute(
  { permission: "propose", sight: "common", body: inviteesSchema },
  async (context) => {
    const links = await invitePeople(context, context.viewer.id, context.body);
    return links.map(({ path, ...link }) => ({ ...link, url: context.settings.publicUrl + path }));
  },
);
