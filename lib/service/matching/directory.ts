// A platform's rounds: those with room by group, mode and level, those with seats to confirm by when, and all by hash.
import { meets, type Requirement } from '../../core/matching/requirements.ts';
import type { MatchGroup } from '../../core/matching/skill-groups.ts';
import { memoize, settleAll } from '../platform/batching.ts';
import { type Board, lastPart, type Range, tag, timeKey, within } from './board.ts';
import type { Round } from './store.ts';

/** What a ticket looks for. */
export interface Wanted {
  group: MatchGroup;
  /** How many groups away it may go now, and by the time that it would rather open a round. */
  reach: number;
  sharingReach: number;
  size: number;
  level?: string | undefined;
  mode?: string | undefined;
  required?: Requirement | undefined;
  /** Hashes. */
  avoid: readonly string[];
  arm?: string | undefined;
}

/** A round's place in the directory. Its labels are tags. */
export interface Posting extends Requirement {
  key: string;
  round: string;
  band: MatchGroup;
  arm: string | undefined;
}

type Shelf = 'empty' | 'occupied';

/** Keys are cheap, at some 30 to a read unit, and a round costs a whole one. So a search chooses by the keys. */
const ROUNDS_READ = { occupied: 20, empty: 4 };
const KEYS_READ = { occupied: 60, empty: 30, range: 30, required: 480 };
/** A party reads up to this many times as many rounds, since more are too full for it. */
const PARTY_FACTOR = 3;
const MAX_BAND = 9999;
const MAX_DUE = 30;

const EMPTY = 'open#empty';
const GROUPS = 'open#group';
const UNGROUPED = 'open#ungrouped';
const SHELVES: Record<Shelf, [string, string]> = {
  empty: [`${EMPTY}#`, `${EMPTY}#~`],
  occupied: [`${GROUPS}#`, `${UNGROUPED}#~`],
};

const styleBand = (style: string): string => `style-${tag(style)}`;

function sectionOf(group: MatchGroup): string {
  if (group === undefined) return UNGROUPED;
  if (typeof group === 'string') return `${GROUPS}#${styleBand(group)}`;
  return `${GROUPS}#${String(Math.min(MAX_BAND, Math.max(0, Math.floor(group)))).padStart(4, '0')}`;
}

export function postingKey(round: Round, group: MatchGroup, arm: string | undefined): string {
  const labels = `${tag(round.mode)}#${tag(round.level)}`;
  if (round.lineup.size === 0) return `${EMPTY}#${labels}#${round.hash}`;
  return `${sectionOf(group)}#${labels}#${arm === undefined ? '' : `${tag(arm)}#`}${round.hash}`;
}

function openPosting(key: string): Posting {
  const parts = key.split('#').slice(2, -1);
  const band = key.startsWith(GROUPS) ? parts.shift() : undefined;
  const [mode, level, arm] = parts;
  return {
    key,
    round: lastPart(key),
    band: band && /^\d+$/.test(band) ? Number(band) : band,
    mode,
    level,
    arm,
  };
}

/** Where to look on a shelf that is too long to read whole. */
function rangesFor(
  shelf: Shelf,
  { group, sharingReach, level, mode, required }: Wanted,
  limit: number,
): Range[] {
  const section = shelf === 'empty' ? EMPTY : sectionOf(group);
  const ranges: Range[] = required ? [[...SHELVES[shelf], KEYS_READ.required]] : [];
  if (mode !== undefined) ranges.push(within(`${section}#${tag(mode)}`, limit));
  if (level !== undefined) ranges.push(within(`${section}#${tag(mode)}#${tag(level)}`, limit));
  if (shelf === 'empty') return ranges;
  ranges.push(within(section, limit));
  if (group !== undefined) ranges.push(within(UNGROUPED, limit));
  if (typeof group === 'number') {
    // Outwards, so that the nearest groups are the ones that are read.
    ranges.push([sectionOf(group + 1), `${sectionOf(group + 1 + sharingReach)}#~`, limit]);
    ranges.push([sectionOf(group - 1 - sharingReach), `${sectionOf(group - 1)}#~`, limit, true]);
  }
  return ranges;
}

/** How far a round of this band is likely to be. One that is under 1 may be in the ticket's own group. */
function distance(band: MatchGroup, group: MatchGroup): number {
  if (band === undefined || group === undefined) return 0;
  if (typeof band === 'number' && typeof group === 'number') return Math.abs(band + 0.5 - group);
  return band === styleBand(String(group)) ? 0 : 1;
}

/** Those within reach come first, and of those the ones with the ticket's mode and level. */
function likeliest(postings: readonly Posting[], wanted: Wanted, count: number): Posting[] {
  const tagsOf = ({ level, mode }: Requirement = {}): Requirement => ({
    level: level && tag(level),
    mode: mode && tag(mode),
  });
  const [liked, required] = [tagsOf(wanted), tagsOf(wanted.required)];
  return postings
    .filter((posting) => meets(posting, required) && !wanted.avoid.includes(posting.round))
    .map((posting) => {
      const apart = distance(posting.band, wanted.group);
      const likes = Number(posting.mode === liked.mode) + Number(posting.level === liked.level);
      return { posting, apart, beyond: Math.max(0, Math.floor(apart) - wanted.reach), likes };
    })
    .filter(({ apart }) => apart < wanted.sharingReach + 1.5)
    .sort((a, b) => a.beyond - b.beyond || b.likes - a.likes || a.apart - b.apart)
    .slice(0, count)
    .map(({ posting }) => posting);
}

/** The rounds that are worth reading for these tickets. `arms` are those that are kept apart just now. */
export async function searchDirectory(
  board: Board,
  wanted: readonly Wanted[],
  arms: readonly string[],
  shelves: readonly Shelf[] = ['occupied', 'empty'],
): Promise<Posting[]> {
  const readOnce = memoize(async (range) =>
    (await board.read(JSON.parse(range))).map(({ key }) => openPosting(key)),
  );
  const read = (range: Range): Promise<Posting[]> => readOnce(JSON.stringify(range));
  const armTags = new Set(arms.map(tag));
  // A round of an arm that is no more is everyone's, and is posted again by whoever reads it.
  const armOf = ({ arm }: Posting): string | undefined => (arm && armTags.has(arm) ? arm : undefined);

  const search = async (shelf: Shelf, own: Wanted): Promise<Posting[]> => {
    const shares = shelf === 'empty' ? 1 : Math.max(1, arms.length);
    const first = await read([...SHELVES[shelf], KEYS_READ[shelf] * shares]);
    const isWhole = first.length < KEYS_READ[shelf] * shares;
    const more = isWhole ? [] : await settleAll(rangesFor(shelf, own, KEYS_READ.range * shares).map(read));
    const seen = [...new Map([...more.flat(), ...first].map((posting) => [posting.key, posting])).values()];
    const arm = own.arm && tag(own.arm);
    const open = shelf === 'empty' ? seen : seen.filter((posting) => armOf(posting) === arm);
    return likeliest(open, own, ROUNDS_READ[shelf] * Math.min(own.size, PARTY_FACTOR));
  };
  const found = await settleAll(wanted.flatMap((own) => shelves.map((shelf) => search(shelf, own))));
  return [...new Map(found.flat().map((posting) => [posting.key, posting])).values()];
}

export async function emptyRounds(board: Board, limit: number): Promise<string[]> {
  return (await board.read([...SHELVES.empty, limit])).map(({ key }) => lastPart(key));
}

/** There is no timer, so a round with seats to confirm is posted under the first of their deadlines. */
export const dueKey = (round: Round, confirmBy: number): string => `due#${timeKey(confirmBy)}#${round.hash}`;
export const dueBefore = (now: number): Range => ['due#', `due#${timeKey(now)}`, MAX_DUE];

/** Every round in play, the full ones too, for those who watch. */
export const liveKey = ({ hash }: Pick<Round, 'hash'>): string => `live#${hash}`;
export const liveRounds = (limit: number): Range => within('live', limit);
