import { sha256 } from '@noble/hashes/sha2.js';
import { utf8ToBytes } from '@noble/hashes/utils.js';
import type { MatchingSettings } from '../matching/settings.ts';
import type { Rules } from '../rules.ts';
import type { Arm } from './settings.ts';

/** Stored when it is made, so that a change of weights moves nobody. */
export interface Enrolment {
  player: string;
  experiment: string;
  arm: string;
  /** Milliseconds since 1970. */
  enrolledAt: number;
  segment?: string | undefined;
}

export interface Applicant {
  player: string;
  /** Whether they have no outcomes yet. */
  isNew: boolean;
  consent?: boolean | undefined;
  segment?: string | undefined;
  time: number;
}

/** The hash must be a strong one: a weak one ties together the arms of experiments with similar names. */
function drawArm(experiment: string, arms: readonly Arm[], player: string): Arm | undefined {
  const digest = sha256(utf8ToBytes(`${experiment}:${player}`));
  const draw = new DataView(digest.buffer, digest.byteOffset).getUint32(0) / 2 ** 32;
  const point = draw * arms.reduce((total, { weight }) => total + weight, 0);
  let edge = 0;
  return arms.find(({ weight }) => {
    edge += weight;
    return point < edge;
  });
}

/** The enrolment to store for a player who has none in the running experiment, if they qualify. */
export function enrol({ settings: { experiment } }: Rules, applicant: Applicant): Enrolment | undefined {
  const { player, isNew, consent, segment, time } = applicant;
  if (!experiment || (experiment.newPlayersOnly && !isNew) || (experiment.requireConsent && !consent))
    return undefined;
  const arm = drawArm(experiment.name, experiment.arms ?? [], player);
  return arm && { player, experiment: experiment.name, arm: arm.name, enrolledAt: time, segment };
}

/** The rules that a player plays by: their arm's, or the game's own. */
export function rulesFor(rules: Rules, enrolment: Pick<Enrolment, 'arm'> | undefined): Rules {
  const ofArm = enrolment && rules.arms.get(enrolment.arm);
  return ofArm ? { ...ofArm, terms: rules.terms, science: rules.science } : rules;
}

/** An arm's name with its experiment's, since another experiment may use the same. */
export const armKey = ({ experiment, arm }: Pick<Enrolment, 'experiment' | 'arm'>): string =>
  `${experiment}/${arm}`;

/**
 * Each arm's way of matching, by `armKey`, if any arm has one of its own. Their players are then kept in rounds of
 * their own, since a round that two rules filled would show neither.
 */
export function matchingArms({ settings: { experiment }, arms }: Rules): Map<string, MatchingSettings> {
  if (!experiment?.arms?.some(({ settings }) => settings.matching !== undefined)) return new Map();
  return new Map(
    Array.from(arms, ([arm, { settings }]) => [
      armKey({ experiment: experiment.name, arm }),
      settings.matching,
    ]),
  );
}

/** What came before the enrolment, or with the request that made it, was played outside the experiment. */
export function enrolmentAt(enrolment: Enrolment | undefined, receivedAt: number): Enrolment | undefined {
  return enrolment && receivedAt > enrolment.enrolledAt ? enrolment : undefined;
}
