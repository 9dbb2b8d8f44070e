import * as z from 'zod';
import { textSchema } from '../input.ts';

export const MAX_SEATS = 64;

/** A platform, mode, role or vehicle. */
export const labelSchema = textSchema(64);

/** What matching knows of a player. Any of it may be missing. */
export interface Traits {
  /** Kills per second. */
  skill?: number | undefined;
  /** Their published play-style group. */
  style?: string | undefined;
  age?: number | undefined;
  country?: string | undefined;
  level?: string | undefined;
  mode?: string | undefined;
  role?: string | undefined;
  vehicle?: string | undefined;
}

export const ageSchema = z.number().min(0).max(130);

export const countrySchema = z
  .string()
  .regex(/^[A-Za-z]{2,3}$/, 'must be an ISO 3166 code, such as DE')
  .toUpperCase();

/** Pairs and not an object, since a label may be `__proto__`. */
export type LabelCounts = [label: string, count: number][];

/** A roster or a party, summed up, so that a fit costs the same for 64 players as for two. */
export interface Lineup {
  size: number;
  /** The mean of those who have one, as is `age`. */
  skill?: number | undefined;
  age?: number | undefined;
  /** How many have each. Everyone, in a round of format 1. */
  known?: Record<'skill' | 'age', number> | undefined;
  /** The commonest. */
  style?: string | undefined;
  countries: LabelCounts;
  roles: LabelCounts;
  vehicles: LabelCounts;
}

/** Adds up the weight of each label, heaviest first. A tie goes to the one met first. */
export function countLabels(
  labels: readonly (string | undefined)[],
  weightAt: (index: number) => number = () => 1,
): LabelCounts {
  const counts = new Map<string, number>();
  labels.forEach((label, index) => {
    if (label !== undefined) counts.set(label, (counts.get(label) ?? 0) + weightAt(index));
  });
  return [...counts].sort((a, b) => b[1] - a[1]);
}

export function lineupOf(players: readonly Traits[]): Lineup {
  const known = (name: 'skill' | 'age'): number[] =>
    players.map((player) => player[name]).filter((value) => value !== undefined);
  const mean = (values: number[]): number | undefined =>
    values.length > 0 ? values.reduce((sum, value) => sum + value) / values.length : undefined;
  const [skills, ages] = [known('skill'), known('age')];
  const count = (name: 'style' | 'country' | 'role' | 'vehicle'): LabelCounts =>
    countLabels(players.map((player) => player[name]));
  return {
    size: players.length,
    skill: mean(skills),
    age: mean(ages),
    known: { skill: skills.length, age: ages.length },
    style: count('style')[0]?.[0],
    countries: count('country'),
    roles: count('role'),
    vehicles: count('vehicle'),
  };
}

/** A roster with a party added. It keeps the style that it had. */
export function joinLineups(roster: Lineup, party: Lineup): Lineup {
  const join = (name: 'skill' | 'age'): [mean: number | undefined, known: number] => {
    const knownIn = (lineup: Lineup): number =>
      lineup[name] === undefined ? 0 : (lineup.known?.[name] ?? lineup.size);
    const known = knownIn(roster) + knownIn(party);
    const sum = (roster[name] ?? 0) * knownIn(roster) + (party[name] ?? 0) * knownIn(party);
    return [known > 0 ? sum / known : undefined, known];
  };
  const add = (name: 'countries' | 'roles' | 'vehicles'): LabelCounts => {
    const both = [...roster[name], ...party[name]];
    return countLabels(
      both.map(([label]) => label),
      (index) => both[index]?.[1] ?? 0,
    );
  };
  const [[skill, skills], [age, ages]] = [join('skill'), join('age')];
  return {
    size: roster.size + party.size,
    skill,
    age,
    known: { skill: skills, age: ages },
    style: roster.style ?? party.style,
    countries: add('countries'),
    roles: add('roles'),
    vehicles: add('vehicles'),
  };
}

/** A round, as the three steps see it. */
export interface OpenRound {
  id: string;
  capacity: number;
  /** It is opened only for this many players at once. */
  minSize?: number | undefined;
  level?: string | undefined;
  mode?: string | undefined;
  lineup: Lineup;
}
