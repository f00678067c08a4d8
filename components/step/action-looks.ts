import {
  BookOpen,
  CornerDownRight,
  FileMinus,
  FilePen,
  FileText,
  Flag,
  GitBranch,
  Globe,
  ListTodo,
  type LucideIcon,
  MessageSquare,
  NotebookPen,
  SquareTerminal,
  Wrench,
} from "lucide-react";
import type { ActionType } from "@/lib/core/records/step.ts";

export const ACTION_LOOKS: Record<ActionType, { label: string; icon: LucideIcon }> = {
  task: { label: "Task", icon: ListTodo },
  delegate: { label: "Delegate", icon: GitBranch },
  message: { label: "Message", icon: MessageSquare },
  "memory.write": { label: "Remember", icon: NotebookPen },
  "memory.read": { label: "Recall", icon: BookOpen },
  "file.read": { label: "Read", icon: FileText },
  "file.write": { label: "Write", icon: FilePen },
  "file.delete": { label: "Delete", icon: FileMinus },
  shell: { label: "Shell", icon: SquareTerminal },
  http: { label: "HTTP", icon: Globe },
  tool: { label: "Tool", icon: Wrench },
  result: { label: "Result", icon: CornerDownRight },
  finish: { label: "Finish", icon: Flag },
};
