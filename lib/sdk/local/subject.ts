import type { TaskAction } from "../../core/records/step.ts";

/** The person that an adapter's task concerns: from its option, or else from HOLDFAST_SUBJECT. */
export function subjectTerms(option?: string): Pick<TaskAction, "subject"> {
  const subject = option ?? process.env.HOLDFAST_SUBJECT?.trim();
  return subject || option !== undefined ? { subject } : {};
}
