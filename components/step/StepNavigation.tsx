"use client";
import { ChevronDown, ChevronUp, FilePen, Waypoints } from "lucide-react";
import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { useKeys } from "../hooks/useKeys.ts";
import { useViewer } from "../hooks/useViewer.ts";
import { Button, LinkButton } from "../ui/Button.tsx";

interface NavigationProps {
  index: number;
  previous: number | undefined;
  next: number | undefined;
  trajectoryHref: string;
}

export function StepNavigation({ index, previous, next, trajectoryHref }: NavigationProps): ReactNode {
  const router = useRouter();
  const canPropose = useViewer().can.propose;
  const goTo = (to: number | undefined): (() => void) | undefined =>
    to === undefined ? undefined : (): void => router.push(`/steps/${to}`);
  useKeys({ j: goTo(next), k: goTo(previous) });
  const neighbours = [
    { to: previous, icon: ChevronUp, label: "Previous step", shortcut: "k" },
    { to: next, icon: ChevronDown, label: "Next step", shortcut: "j" },
  ];
  return (
    <>
      {neighbours.map(({ to, icon, label, shortcut }) =>
        to === undefined ? (
          <Button key={label} disabled icon={icon} aria-label={label} />
        ) : (
          <LinkButton
            key={label}
            href={`/steps/${to}`}
            icon={icon}
            aria-label={label}
            title={`${label} (${shortcut})`}
          />
        ),
      )}
      <LinkButton href={trajectoryHref} icon={Waypoints}>
        Trajectory
      </LinkButton>
      {canPropose && (
        <LinkButton href={`/motions/new?step=${index}`} icon={FilePen}>
          Draft an amendment
        </LinkButton>
      )}
    </>
  );
}
