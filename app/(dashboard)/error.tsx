"use client";
export { Failure as default } from "@/components/shell/Failure.tsx";
