import type { MatchGroup } from '../../core/matching/skill-groups.ts';
import { hashText } from '../../core/random.ts';
import { memoize, settleAll } from '../platform/batching.ts';
import { hashId, listedItem, MAIN } from '../platform/keys.ts';
import type { Attributes, Key, Table } from '../platform/table.ts';
import { MATCHING_ITEMS } from './items.ts';
import type { Round, Ticket } from './store.ts';

/** A round's place in the directory. */
export interface Posting {
  key: string;
  round: string;
}

/** A ticket's place in the waiting line. */
export interface Waiter {
  key: string;
  /** The hash of the first of its party. */
  player: string;
}

export interface Wanted {
  group: MatchGroup;
  reach: number;
  level?: string | undefined;
  mode?: string | undefined;
}

type Range = [low: string, high: string, limit: number, descending?: boolean];

/** A search reads at most nine ranges and 68 rounds. */
const LIMITS = { own: [16, 8, 8], empty: [4, 4, 4], other: 8 } as const;
const MAX_GROUP = 9999;

const EMPTY_SECTION = 'open#empty';
const GROUP_SECTIONS = 'open#group';

// A collision costs a search a few wasted reads, and nothing else.
const tag = (label = ''): string => hashText(label).toString(36);
const lastPart = (key: string): string => key.slice(key.lastIndexOf('#') + 1);
const within = (prefix: string, limit: number): Range => [`${prefix}#`, `${prefix}#~`, limit];

function sectionOf(group: MatchGroup): string {
  if (group === undefined) return 'open#ungrouped';
  return `${GROUP_SECTIONS}#${typeof group === 'number' ? String(group).padStart(4, '0') : `style-${tag(group)}`}`;
}

export function postingKey(round: Round, group: MatchGroup): string {
  const section = round.lineup.size === 0 ? EMPTY_SECTION : sectionOf(group);
  return `${section}#${tag(round.mode)}#${tag(round.level)}#${round.hash}`;
}

export function waiterKey({ since, id, party }: Ticket): string {
  return `wait#${String(since).padStart(15, '0')}#${id}#${party[0]}`;
}

function rangesFor({ group, reach, level, mode }: Wanted): Range[] {
  const preferred = (section: string, limits: readonly [number, number, number]): Range[] => [
    within(section, limits[0]),
    ...(mode === undefined ? [] : [within(`${section}#${tag(mode)}`, limits[1])]),
    ...(level === undefined ? [] : [within(`${section}#${tag(mode)}#${tag(level)}`, limits[2])]),
  ];
  const ranges = [...preferred(sectionOf(group), LIMITS.own), ...preferred(EMPTY_SECTION, LIMITS.empty)];
  if (group !== undefined) ranges.push(within(sectionOf(undefined), LIMITS.other));
  if (typeof group !== 'number') {
    if (group === undefined || reach > 0) ranges.push(within(GROUP_SECTIONS, LIMITS.other));
  } else if (reach > 0) {
    // Outwards, so that the nearest groups are the ones that are read.
    ranges.push([sectionOf(group + 1), `${sectionOf(Math.min(MAX_GROUP, group + reach))}#~`, LIMITS.other]);
    if (group > 0)
      ranges.push([sectionOf(Math.max(0, group - reach)), `${sectionOf(group - 1)}#~`, LIMITS.other, true]);
  }
  return ranges;
}

/**
 * One platform's directory of open rounds, sorted by group, mode and level, and its line of waiting tickets.
 * Both are only hints, made of keys alone: whoever follows one reads the round or the ticket itself.
 */
export class PlatformBoard {
  readonly #table: Table;
  readonly #head: Key & Attributes;
  #isListed = false;

  constructor(table: Table, uid: string, platform: string) {
    this.#table = table;
    this.#head = listedItem(MATCHING_ITEMS.platform, uid, hashId(uid, platform));
  }

  /** A range that several tickets want is read once. */
  async search(wanted: readonly Wanted[]): Promise<Posting[]> {
    const read = memoize((range) => this.#keys(JSON.parse(range)));
    const found = await settleAll(wanted.flatMap(rangesFor).map((range) => read(JSON.stringify(range))));
    return Array.from(new Set(found.flat()), (key) => ({ key, round: lastPart(key) }));
  }

  /** Oldest first. */
  async waiting(limit: number, after?: Waiter): Promise<Waiter[]> {
    const keys = await this.#keys([after ? `${after.key}!` : 'wait#', 'wait#~', limit]);
    return keys.map((key) => ({ key, player: lastPart(key) }));
  }

  async has(key: string): Promise<boolean> {
    return (await this.#table.get(this.#key(key), 'strong')) !== undefined;
  }

  async add(keys: readonly string[]): Promise<void> {
    if (keys.length === 0) return;
    // First, because deleting the game finds the partition through its main item.
    if (!this.#isListed && !(await this.has(MAIN))) await this.#table.put(this.#head);
    this.#isListed = true;
    await this.#table.putAll(
      Array.from(new Set(keys), (key) => ({ ...this.#key(key), ...MATCHING_ITEMS.pointer.stamp })),
    );
  }

  remove(keys: readonly string[]): Promise<void> {
    return this.#table.deleteAll(Array.from(new Set(keys), (key) => this.#key(key)));
  }

  #key(sk: string): Key {
    return { pk: this.#head.pk, sk };
  }

  async #keys([low, high, limit, descending = false]: Range): Promise<string[]> {
    const { items } = await this.#table.query({
      partition: this.#head.pk,
      between: [low, high],
      limit,
      descending,
    });
    return items.map(({ sk }) => String(sk));
  }
}
