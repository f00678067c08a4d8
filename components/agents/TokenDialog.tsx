"use client";
import { type ReactNode, useState } from "react";
import { randomHex, sha256Hex } from "@/lib/core/crypto/hash.ts";
import type { Amendment } from "../authority/changes.ts";
import { ProposeDialog } from "../motions/ProposeDialog.tsx";
import { Button, LinkButton } from "../ui/Button.tsx";
import { CodeBlock } from "../ui/CodeBlock.tsx";
import { Dialog } from "../ui/Dialog.tsx";
import { Notice } from "../ui/Notice.tsx";

interface TokenDialogProps {
  title: string;
  description: string;
  /** Gets the hash alone, so that the token cannot reach the motion. */
  motionWith: (tokenHash: string) => Amendment | undefined;
  version: number;
  onClose: () => void;
  children?: ReactNode;
}

/** A form whose motion lists a new bearer token. The token is made here, and shown once the motion is open. */
export function TokenDialog({ motionWith, ...form }: TokenDialogProps): ReactNode {
  const [token] = useState(() => `holdfast_${randomHex(32)}`);
  const [motion, setMotion] = useState<string>();
  if (motion === undefined) {
    return (
      <ProposeDialog
        open
        {...form}
        motion={motionWith(`sha256:${sha256Hex(token)}`)}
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
      title="Copy the token now"
      description={`It works once motion ${motion} is ratified.`}
      footer={footer}
    >
      <CodeBlock title="the agent's token" code={token} />
      <Notice tone="warning" title="It is shown only this once.">
        It was made in this browser, and only its hash was sent. Nobody can look it up later.
      </Notice>
    </Dialog>
  );
}
