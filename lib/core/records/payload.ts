import type { MotionText } from "./motion.ts";
import type { TaskLabel } from "./policy.ts";
import type { Action } from "./step.ts";

/** A stretch of a step's content that a label matched. */
export interface LabelledSpan {
  label: string;
  start: number;
  end: number;
}

/** What a memory entry hands its readers, so that they recognise its labels. */
export interface InheritedLabels {
  labels: ({ name: string } & TaskLabel)[];
  /** Text that came from labelled files. */
  sources: { label: string; text: string }[];
}

/** The erasable part of a step. */
export interface StepPayload {
  salt: string;
  /** The trajectory's secret, from which `salt` is derived. It never leaves the server. */
  seed?: string;
  action: Action;
  /** The time that the step's source gave. */
  time?: string | number;
  /** From the agent: of a signed event, or of a signed step. */
  nonce?: string;
  redactions?: LabelledSpan[];
  /** The parts of a result that came from labelled files. */
  sources?: LabelledSpan[];
  brings?: InheritedLabels;
}

/** The erasable part of a motion, or a person's note. */
export interface TextPayload<Text = MotionText | string> {
  salt: string;
  text: Text;
}

export type Payload = StepPayload | TextPayload;
