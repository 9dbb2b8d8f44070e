import { hasTag, type Recent, TAG_LENGTH, tagOf, withoutTag, withTag } from '../../core/recent.ts';
import { REASONS, type Reason } from '../../core/selection/constants.ts';

/** What a guest has sent on one UTC day, and what they have been offered. */
export interface Usage {
  /** Days since 1970. */
  day: number;
  used: number;
  /** Short hashes of the latest entries counted, so that a resend gets the same treatment. The code of its offer's reason may follow each. */
  recent: string[];
  /** The levels that `next` has offered them, and that they have no result on yet. A tag holds the reason too. */
  offers?: Recent | undefined;
}

/** An outcome, or whatever else counts as one towards the day. */
export interface Sent {
  hash: string;
  level?: string | undefined;
  /** A skip leaves the offer standing. */
  usesOffer?: boolean;
}

export interface Counted {
  usage: Usage;
  /** For each entry that fits the day, from the first on: why its level had been offered, or false if it had not. */
  offered: (Reason | false)[];
}

export interface Offered {
  id: string;
  reason: Reason;
}

/** As many as a request can resend. */
const RECENT_ENTRIES = 100;
/** Offers outlast a few later requests, for a client that fetches ahead or plays offline. */
const OFFERS_KEPT = { least: 120, requests: 4 };

/** Hashing the reason in costs no stored byte, and there are few enough to try each. */
const offerTag = (level: string, reason: Reason): string => tagOf(`${reason} ${level}`);

function reasonOffered(offers: Recent, level: string): Reason | undefined {
  return REASONS.find((reason) => hasTag(offers, offerTag(level, reason)));
}

function withoutOffer(offers: Recent, level: string): Recent {
  const reason = reasonOffered(offers, level);
  return reason ? withoutTag(offers, offerTag(level, reason)) : offers;
}

/** One character. New reasons go at the end of their list, so that these keep their meaning. */
const codeOf = (reason: Reason): string => REASONS.indexOf(reason).toString(36);

export function countEntries(
  before: Usage | undefined,
  day: number,
  limit: number,
  entries: readonly Sent[],
): Counted {
  let used = before?.day === day ? before.used : 0;
  let { recent = [], offers = '' } = before ?? {};
  const offered: Counted['offered'] = [];
  for (const { hash, level, usesOffer } of entries) {
    let entry = recent.find((known) => known.startsWith(hash));
    if (entry === undefined) {
      if (used >= limit) break;
      used++;
      const reason = level === undefined ? undefined : reasonOffered(offers, level);
      entry = reason ? hash + codeOf(reason) : hash;
      if (usesOffer && level !== undefined) offers = withoutOffer(offers, level);
    }
    recent = [...recent.filter((known) => known !== entry), entry];
    offered.push(REASONS.find((reason) => entry === hash + codeOf(reason)) ?? false);
  }
  return { usage: { day, used, recent: recent.slice(-RECENT_ENTRIES), offers }, offered };
}

/** `confirmed` are the hashes of outcomes that have left the queue, which no resend will count again. */
export function addOffers(usage: Usage, levels: readonly Offered[], confirmed: readonly string[]): Usage {
  const capacity = Math.max(
    OFFERS_KEPT.least,
    OFFERS_KEPT.requests * levels.length,
    (usage.offers?.length ?? 0) / TAG_LENGTH,
  );
  return {
    ...usage,
    recent: usage.recent.filter((known) => !confirmed.some((hash) => known.startsWith(hash))),
    // The first is played first, so it is forgotten last.
    offers: levels.reduceRight(
      (offers, { id, reason }) => withTag(withoutOffer(offers, id), offerTag(id, reason), capacity),
      usage.offers ?? '',
    ),
  };
}
