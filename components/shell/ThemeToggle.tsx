"use client";
import { Monitor, Moon, Sun } from "lucide-react";
import { type ReactNode, useContext } from "react";
import { ThemeContext } from "./Providers.tsx";

const CHOICES = [
  { theme: "system", label: "System theme", icon: Monitor },
  { theme: "light", label: "Light theme", icon: Sun },
  { theme: "dark", label: "Dark theme", icon: Moon },
] as const;

export function ThemeToggle(): ReactNode {
  const [current, choose] = useContext(ThemeContext);
  return (
    <div role="group" aria-label="Theme" className="inline-flex rounded-md bg-hover p-0.5">
      {CHOICES.map(({ theme, label, icon: Icon }) => (
        <button
          key={theme}
          type="button"
          aria-label={label}
          title={label}
          aria-pressed={theme === current}
          onClick={() => choose(theme)}
          className="flex size-6 items-center justify-center rounded text-faint hover:text-ink aria-pressed:bg-surface aria-pressed:text-ink aria-pressed:shadow-card"
        >
          <Icon className="size-3.5" />
        </button>
      ))}
    </div>
  );
}
