import type { ComponentProps, ReactNode } from "react";
import { classes } from "./classes.ts";

/**
 * Put it in a `<Card flush>`, with plain `<thead>` and `<tbody>` inside. It scrolls sideways when it must.
 * `className="max-md:hidden"` on a column's cells drops that column on a phone.
 */
export function Table({ label, className, ...rest }: ComponentProps<"table"> & { label: string }): ReactNode {
  return (
    <div role="group" aria-label={label} tabIndex={0} className="relative overflow-x-auto -outline-offset-2">
      <table aria-label={label} className={classes("w-full border-collapse text-left", className)} {...rest} />
    </div>
  );
}

/** For a `Table` whose every column matters: on a phone, each row lists its cells under their `data-label`. */
export const STACKED = classes(
  "max-sm:block max-sm:whitespace-normal max-sm:[&_tbody]:block max-sm:[&_thead]:hidden max-sm:[&_tr]:block max-sm:[&_tr]:py-2",
  "max-sm:[&_td]:relative max-sm:[&_td]:block max-sm:[&_td]:h-auto max-sm:[&_td]:min-h-6 max-sm:[&_td]:py-0.5 max-sm:[&_td]:pr-4 max-sm:[&_td]:pl-32! max-sm:[&_td]:text-left max-sm:[&_td]:wrap-anywhere",
  "max-sm:[&_td]:before:absolute max-sm:[&_td]:before:top-1 max-sm:[&_td]:before:left-4 max-sm:[&_td]:before:text-xs max-sm:[&_td]:before:text-muted max-sm:[&_td]:before:content-[attr(data-label)]",
);

export function Tr({ selected, className, ...rest }: ComponentProps<"tr"> & { selected?: boolean }): ReactNode {
  const look = selected ? "bg-accent-soft" : "hover:bg-subtle";
  return (
    <tr
      aria-current={selected || undefined}
      className={classes("relative border-b last:border-b-0", look, className)}
      {...rest}
    />
  );
}

/** For the one link of a row: it makes the whole row open that link. Other controls in the row need `relative`. */
export const ROW_LINK = "font-medium after:absolute after:inset-0";

export function Th({ numeric, className, ...rest }: ComponentProps<"th"> & { numeric?: boolean }): ReactNode {
  const look = "h-8 border-b bg-subtle px-3 text-xs font-medium whitespace-nowrap text-muted first:pl-4 last:pr-4";
  return <th scope="col" className={classes(look, numeric && "text-right", className)} {...rest} />;
}

export function Td({ numeric, className, ...rest }: ComponentProps<"td"> & { numeric?: boolean }): ReactNode {
  const look = "h-10 px-3 py-1.5 first:pl-4 last:pr-4";
  return <td className={classes(look, numeric && "text-right tabular-nums", className)} {...rest} />;
}
