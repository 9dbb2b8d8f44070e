// Step 1, within a platform: what no amount of waiting relaxes.
import type { OpenRound } from './traits.ts';

export const REQUIRABLE = ['level', 'mode'] as const;

export type Requirement = { [Name in (typeof REQUIRABLE)[number]]?: string | undefined };

/** What a ticket asks of any round. */
export interface Conditions {
  required?: Requirement | undefined;
  /** The ids of rounds that it must not be sent to. */
  avoid?: readonly string[] | undefined;
}

export function meets(offer: Requirement, { level, mode }: Requirement = {}): boolean {
  return (level === undefined || level === offer.level) && (mode === undefined || mode === offer.mode);
}

export const freeSeats = ({ capacity, lineup }: OpenRound): number => capacity - lineup.size;

export function canTake(round: OpenRound, size: number, { required, avoid }: Conditions): boolean {
  return freeSeats(round) >= size && meets(round, required) && !avoid?.includes(round.id);
}
