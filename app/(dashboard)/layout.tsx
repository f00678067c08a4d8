import type { ReactNode } from "react";
import { HealthBanner } from "@/components/health/HealthBanner.tsx";
import { UrlStateProvider } from "@/components/hooks/url-state.tsx";
import { ReplacedSignIn } from "@/components/people/ReplacedSignIn.tsx";
import { Shell } from "@/components/shell/Shell.tsx";
import { ratificationOf } from "@/lib/core/records/policy.ts";
import { requireViewer } from "@/lib/server/auth/current.ts";
import { replacementsOf } from "@/lib/server/auth/replacements.ts";
import { viewersIn } from "@/lib/server/auth/viewer.ts";
import { readHealth } from "@/lib/services/admin/read-health.ts";

export default async function DashboardLayout({ children }: { children: ReactNode }): Promise<ReactNode> {
  const { viewer, ledger, settings } = await requireViewer({ sight: "filtered" });
  const health = await readHealth(ledger);
  const { policy, version } = ledger.head.governance;
  const replacements = await replacementsOf(ledger, viewer.id);
  return (
    <Shell
      viewer={viewer}
      policy={{ name: policy.name, version, selfApproval: ratificationOf(policy).selfApproval }}
      banner={
        <>
          <HealthBanner known={health} />
          {replacements?.isNews && <ReplacedSignIn key={viewer.id} replacements={replacements} />}
        </>
      }
      demoPeople={settings.demo ? viewersIn(policy, ledger.now) : undefined}
    >
      <UrlStateProvider>{children}</UrlStateProvider>
    </Shell>
  );
}
