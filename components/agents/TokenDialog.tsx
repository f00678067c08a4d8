"use client";
import { type ReactNode, useState } from "react";
import { randomHex, sha256Hex } from "@/lib/core/crypto/hash.ts";
import { generatePrivateKeyPem, signerFromPem } from "@/lib/core/crypto/signature.ts";
import type { Amendment } from "../authority/changes.ts";
import { ProposeDialog } from "../motions/ProposeDialog.tsx";
import { Button, LinkButton } from "../ui/Button.tsx";
import { CodeBlock } from "../ui/CodeBlock.tsx";
import { Dialog } from "../ui/Dialog.tsx";
import { Notice } from "../ui/Notice.tsx";

interface TokenDialogProps {
  title: string;
  description: string;
  /** Gets the public halves alone, so that no secret can reach the motion. */
  motionWith: (listed: { tokenHash: string; publicKey: string }) => Amendment | undefined;
  /** The motion lists the key too. */
  showsKey?: boolean;
  version: number;
  onClose: () => void;
  children?: ReactNode;
}

/** A form whose motion lists a new bearer token. The token is made here, and shown once the motion is open. */
export function TokenDialog({ motionWith, showsKey, ...form }: TokenDialogProps): ReactNode {
  const [token] = useState(() => `holdfast_${randomHex(32)}`);
  // On one line, as an environment variable and a JSON file both take it.
  const [privateKey] = useState(() => generatePrivateKeyPem().replaceAll("\n", ""));
  const [{ publicKey }] = useState(() => signerFromPem(privateKey));
  const [motion, setMotion] = useState<string>();
  if (motion === undefined) {
    return (
      <ProposeDialog
        open
        {...form}
        motion={motionWith({ tokenHash: `sha256:${sha256Hex(token)}`, publicKey })}
        onProposed={({ id }) => setMotion(id)}
      />
    );
  }
  const footer = (
    <>
      <Button onClick={form.onClose}>Done</Button>
      <LinkButton href={`/motions/${motion}`} variant="primary">
        Open motion {motion}
      </LinkButton>
    </>
  );
  return (
    <Dialog
      open
      isHeld
      onClose={form.onClose}
      title={showsKey ? "Copy the token and the key now" : "Copy the token now"}
      description={`${showsKey ? "They work" : "It works"} once motion ${motion} is ratified.`}
      footer={footer}
    >
      <CodeBlock title="HOLDFAST_TOKEN" code={token} />
      {showsKey && <CodeBlock title="HOLDFAST_AGENT_KEY" code={privateKey} />}
      <Notice tone="warning" title={`${showsKey ? "They are" : "It is"} shown only this once.`}>
        {showsKey
          ? "They were made in this browser, and nobody can look them up later. Without the key, the agent's steps are not signed."
          : "It was made in this browser, and only its hash was sent. Nobody can look it up later."}
      </Notice>
    </Dialog>
  );
}
