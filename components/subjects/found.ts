import type { SubjectReview } from "@/lib/services/subjects/review-subject.ts";

/** What the first step hands to the other two. */
export interface Found {
  subject: string;
  reason: string;
  review: SubjectReview;
}
