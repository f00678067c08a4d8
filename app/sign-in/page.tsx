import type { Metadata } from "next";
import { redirect } from "next/navigation";
import type { ReactNode } from "react";
import { AuthLayout } from "@/components/shell/AuthLayout.tsx";
import { Notice } from "@/components/ui/Notice.tsx";
import { describeHalt } from "@/lib/ledger/integrity/halts.ts";
import { currentViewer, requireFounded } from "@/lib/server/auth/current.ts";
import { localPath } from "@/lib/server/auth/local-path.ts";
import { oidcSettings } from "@/lib/server/auth/oidc-settings.ts";
import { describeProblem } from "@/lib/server/auth/problems.ts";
import { viewersIn } from "@/lib/server/auth/viewer.ts";
import { AnswerFromTerminal } from "./AnswerFromTerminal.tsx";
import { DemoPeople } from "./DemoPeople.tsx";
import { Or } from "./Or.tsx";
import { PasskeySignIn } from "./PasskeySignIn.tsx";
import { PasswordForm } from "./PasswordForm.tsx";
import { SingleSignOn } from "./SingleSignOn.tsx";

export const metadata: Metadata = { title: "Sign in" };

export default async function SignInPage(props: {
  searchParams: Promise<Record<string, unknown>>;
}): Promise<ReactNode> {
  const { ledger, settings } = await requireFounded();
  const query = await props.searchParams;
  const next = localPath(query.next);
  if (!query.error && (await currentViewer())) redirect(next);
  const oidc = oidcSettings(process.env);
  const [halt] = await ledger.currentHalts();
  const problem = (
    <>
      {halt && (
        <Notice tone="danger" title="The gate is halted, and admits nothing.">
          {describeHalt(halt)}
        </Notice>
      )}
      {query.error !== undefined && <Notice tone="danger">{describeProblem(String(query.error))}</Notice>}
    </>
  );
  const forms = (
    <>
      <PasskeySignIn publicUrl={settings.publicUrl} next={next} />
      {oidc ? <SingleSignOn name={oidc.name} publicUrl={settings.publicUrl} next={next} /> : <Or />}
      <PasswordForm next={next} />
    </>
  );

  if (!settings.demo) {
    const footer = (
      <>
        New here, or lost your passkey? Ask an authority or a reviewer for an invite. For a password, ask whoever runs
        this server for a link from <code className="whitespace-nowrap">holdfast invite</code>. That link ends your old
        password, so if yours has stopped working and you asked for none, tell an authority.
      </>
    );
    return (
      <AuthLayout title="Sign in" footer={footer}>
        {problem}
        {forms}
        <AnswerFromTerminal next={next} publicUrl={settings.publicUrl} />
      </AuthLayout>
    );
  }
  return (
    <AuthLayout
      title="Sign in to the demo"
      description="These people are fictional and need no password. You can switch between them on any page."
    >
      {problem}
      <DemoPeople people={viewersIn(ledger.head.governance.policy, ledger.now)} next={next} />
      <details>
        <summary className="text-xs text-muted hover:text-ink">Use an invited account</summary>
        <div className="mt-4 flex flex-col gap-5">{forms}</div>
      </details>
    </AuthLayout>
  );
}
