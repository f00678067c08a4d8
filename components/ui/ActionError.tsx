"use client";
import { type ComponentProps, type ReactNode, useEffect, useRef } from "react";
import { classes } from "./classes.ts";
import { Notice } from "./Notice.tsx";

interface ActionErrorProps extends Pick<ComponentProps<typeof Notice>, "action" | "className"> {
  error: Error | string | null | undefined;
}

/** Why what the person just asked for failed. It scrolls into view, since Enter submits a form from anywhere in it. */
export function ActionError({ error, action, className }: ActionErrorProps): ReactNode {
  const box = useRef<HTMLDivElement>(null);
  useEffect(() => {
    box.current?.scrollIntoView({ block: "nearest" });
  }, [error]);
  if (!error) return null;
  return (
    <div ref={box} className={classes("scroll-my-16", className)}>
      <Notice tone="danger" action={action}>
        <span className="whitespace-pre-wrap">{typeof error === "string" ? error : error.message}</span>
      </Notice>
    </div>
  );
}
