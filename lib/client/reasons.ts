// Sends each offer's reason back with its outcome, so that the log says why a level was played.
import type { Offer, Outcome } from './types.ts';

/** Enough for a few of the largest batches. */
const OFFERS_KEPT = 400;

export interface Reasons {
  note(offers: readonly Offer[]): void;
  /** An offer explains one result, since a retry was the player's own choice. A skip leaves it standing. */
  explain(outcome: Outcome): Outcome;
}

export function createReasons(): Reasons {
  const reasons = new Map<string, Offer['reason']>();
  return {
    note(offers) {
      for (const { id, reason } of offers) {
        reasons.delete(id);
        reasons.set(id, reason);
      }
      for (const id of [...reasons.keys()].slice(0, -OFFERS_KEPT)) reasons.delete(id);
    },
    explain(outcome) {
      const reason = outcome.reason ?? reasons.get(outcome.level);
      if (outcome.result !== 'skip') reasons.delete(outcome.level);
      return reason ? { ...outcome, reason } : outcome;
    },
  };
}
