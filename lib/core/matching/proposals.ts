import { type Conditions, canTake, meets, type Requirement } from './requirements.ts';
import type { OpenRound } from './traits.ts';

/** What a waiting ticket needs of a round. Its level and mode are those to propose. */
export interface Need extends Requirement, Conditions {
  size: number;
  /** Those of different arms of an experiment cannot share a round. */
  arm?: string | undefined;
}

export interface Proposal extends Requirement {
  seats: number;
}

/**
 * The rounds to start for these tickets, in their order. One that an empty round could take is left out: it waits
 * for other players, and would have a server start round after round. So is one that requires what cannot be proposed.
 */
export function proposeRounds(needs: readonly Need[], empty: readonly OpenRound[]): Proposal[] {
  const hosts = empty.map((round) => ({ round, free: round.capacity }));
  const proposals = new Map<string, Proposal>();
  for (const need of needs.filter((own) => meets(own, own.required))) {
    const { level, mode, arm, size } = need;
    const host = hosts.find(({ round, free }) => free >= size && canTake(round, size, need));
    const kind = JSON.stringify([level, mode, arm]);
    if (host) host.free -= size;
    else proposals.set(kind, { level, mode, seats: size + (proposals.get(kind)?.seats ?? 0) });
  }
  return [...proposals.values()];
}
