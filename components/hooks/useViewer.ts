"use client";
import { createContext, useContext } from "react";
import type { Viewer } from "@/lib/server/auth/viewer.ts";

export const ViewerContext = createContext<Viewer | undefined>(undefined);

/** The signed-in person. Use `can` to hide a control; the server checks again on each request. */
export function useViewer(): Viewer {
  const viewer = useContext(ViewerContext);
  if (!viewer) throw new Error("useViewer works only under app/(dashboard).");
  return viewer;
}
