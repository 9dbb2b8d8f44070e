/** One answer whose truth became known. */
export interface Lesson {
  said: string;
  truth: string;
  /** The probability of `truth` without this answer. It is 1 when checked. */
  confidence: number;
  /** Whether the truth comes from gold or an expert. Otherwise it comes from agreement. */
  checked: boolean;
  /** The `voice` of the vote that gave the answer. */
  voice?: number;
}
