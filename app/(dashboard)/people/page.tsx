import type { Metadata } from "next";
import type { ReactNode } from "react";
import { PeopleView } from "@/components/people/PeopleView.tsx";

export const metadata: Metadata = { title: "People" };

export default function PeoplePage(): ReactNode {
  return <PeopleView />;
}
