"use client";
import { X } from "lucide-react";
import { type ReactNode, useId } from "react";
import { useModal } from "../hooks/useModal.ts";
import { ActionError } from "./ActionError.tsx";
import { Button } from "./Button.tsx";
import { classes } from "./classes.ts";

interface DialogProps {
  open: boolean;
  onClose: () => void;
  title: ReactNode;
  description?: ReactNode;
  /** Buttons. One that submits a form in the body names it with `form="ID"`. */
  footer?: ReactNode;
  /** Why its action failed. It stays beside the buttons, however long the body is. */
  error?: Error | null;
  /** Only the footer's buttons close it. For what is shown only once, and while the answer that has it is awaited. */
  isHeld?: boolean;
  wide?: boolean;
  children?: ReactNode;
}

/** A native modal. Its content is mounted only while it is open, and its first field takes the focus. */
export function Dialog(props: DialogProps): ReactNode {
  const { open, onClose, title, description, footer, error, isHeld, wide, children } = props;
  const titleId = useId();
  return (
    <dialog
      {...useModal(open, onClose, isHeld)}
      aria-labelledby={titleId}
      className={classes(
        "mx-auto mt-[10dvh] max-h-[80dvh] w-[calc(100%-1.5rem)] flex-col rounded-xl border border-line-strong bg-surface text-left text-sm font-normal whitespace-normal text-ink shadow-overlay open:flex",
        wide ? "max-w-3xl" : "max-w-lg",
      )}
    >
      {open && (
        <>
          <div className="flex items-start justify-between gap-4 px-5 pt-4">
            <div className="min-w-0">
              <h2 id={titleId} className="text-base/7 font-semibold wrap-anywhere">
                {title}
              </h2>
              {description && <div className="text-muted">{description}</div>}
            </div>
            {!isHeld && (
              <Button variant="ghost" size="sm" icon={X} aria-label="Close" onClick={onClose} className="-mr-2" />
            )}
          </div>
          <div className="flex min-h-0 flex-col gap-4 overflow-y-auto px-5 py-4 *:shrink-0 empty:py-2">{children}</div>
          <ActionError error={error} className="max-h-[30dvh] shrink-0 overflow-y-auto border-t px-5 py-3" />
          {footer && <div className="flex flex-wrap justify-end gap-2 border-t bg-subtle px-5 py-3">{footer}</div>}
        </>
      )}
    </dialog>
  );
}
