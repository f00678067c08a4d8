import type { ReactNode } from "react";
import { Card } from "@/components/ui/Card.tsx";
import { Skeleton } from "@/components/ui/Skeleton.tsx";

export default function Loading(): ReactNode {
  return (
    <>
      <div className="h-7 w-48 animate-pulse rounded bg-hover" />
      <Card flush>
        <Skeleton rows={8} />
      </Card>
    </>
  );
}
