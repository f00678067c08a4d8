// The entry of the one-file verifier. scripts/build-verifier.mjs bundles it.
import { createRoot } from "react-dom/client";
import { Logo } from "../shell/Logo.tsx";
import { Card } from "../ui/Card.tsx";
import { Verifier } from "./Verifier.tsx";

createRoot(document.querySelector("main")!).render(
  <div className="mx-auto flex max-w-6xl flex-col gap-5 px-4 py-8">
    <Logo />
    <div>
      <h1 className="text-xl font-semibold tracking-tight">Verify an evidence bundle</h1>
      <p className="mt-1 max-w-3xl text-muted">
        This page checks a bundle&apos;s signatures, chains and votes, and makes every decision again from the ratified
        rules. It is one file with no key in it, and its content security policy forbids it to load or send anything.
      </p>
    </div>
    <Card>
      <Verifier />
    </Card>
  </div>,
);
