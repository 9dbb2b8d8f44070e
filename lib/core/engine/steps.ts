import { withBit } from '../bitmap.ts';
import { addToProfile } from '../components/profile.ts';
import type { Level } from '../level.ts';
import {
  creditOf,
  type Moves,
  type Outcome,
  type OutcomeRecord,
  playedAt,
  type QueuedOutcome,
  type Receipt,
} from '../outcome.ts';
import { FIRST_RUN, type Player, type Run } from '../player.ts';
import type { Rating, Terms } from '../rating/model.ts';
import type { Rules } from '../rules.ts';
import { levelsAreFrozen } from '../rules.ts';
import {
  type Cycle,
  INLINE_ORDINALS,
  markSeen,
  markTried,
  type Overflow,
  seenIn,
  startCycle,
} from '../selection/seen.ts';
import { grantSkills } from '../selection/skills.ts';
import { addResult } from '../tally.ts';

export interface PlayerStep {
  player: Player;
  record: OutcomeRecord;
  overflow: Overflow | undefined;
}

function ratingOf({ rating, deviation }: Rating): Rating {
  return { rating, deviation };
}

function whoMoves(rules: Rules, player: Player, { result }: Outcome, isTutorial: boolean): Moves {
  if (isTutorial || result === 'skip' || result === 'done') return 'neither';
  return levelsAreFrozen(rules.settings) || player.excluded ? 'player' : 'both';
}

function continueRun({ settings }: Rules, run: Run | undefined, lost: boolean): Run | undefined {
  if (settings.runLosses === null) return undefined;
  const { number, losses } = run ?? FIRST_RUN;
  const current = losses >= settings.runLosses ? { number: number + 1, losses: 0 } : { number, losses };
  return lost ? { ...current, losses: current.losses + 1 } : current;
}

/** The player's side of an outcome. Its record carries the level's side to `applyToLevel`. */
export function applyToPlayer(
  rules: Rules,
  player: Player,
  level: Level,
  outcome: QueuedOutcome,
  receipt: Receipt,
): PlayerStep {
  const { model, terms } = rules;
  const tutorialStep = rules.tutorialSteps.get(level.id);
  const isTutorial = tutorialStep !== undefined;
  const moves = whoMoves(rules, player, outcome, isTutorial);

  const attempt = { level: level.id, skills: level.skills, time: playedAt(outcome, receipt.receivedAt) };
  const update =
    moves === 'neither'
      ? undefined
      : model.ratePlayer(terms, player.estimate, level.estimate, attempt, creditOf(outcome));
  const estimate = update?.estimate ?? player.estimate;
  const { pool, ordinal } = level;
  const { result } = outcome;
  // A grade is not a play of its own: its `done` outcome was.
  const isPlay = !isTutorial && outcome.grades === undefined;
  const isSeen = isPlay && rules.selects;
  const leaves = isSeen && (rules.settings.leavesPool === 'seen' || result === 'win' || result === 'done');
  let { seen } = player;
  if (leaves) seen = markSeen(seen, pool, ordinal, result === 'done');
  else if (isSeen) seen = markTried(seen, pool, ordinal);
  const overflows = leaves && ordinal >= INLINE_ORDINALS;

  return {
    player: {
      ...player,
      sequence: player.sequence + 1,
      estimate,
      tally: addResult(player.tally, outcome),
      tutorial: isTutorial ? withBit(player.tutorial, tutorialStep) : player.tutorial,
      seen,
      lastLevel: isPlay ? ordinal : player.lastLevel,
      skills: result === 'win' ? grantSkills(rules.chain, player.skills, level.skills) : player.skills,
      run: isPlay ? continueRun(rules, player.run, result === 'loss') : player.run,
      profile: outcome.components ? addToProfile(player.profile, outcome.components) : player.profile,
    },
    record: {
      outcome,
      receivedAt: receipt.receivedAt,
      key: receipt.key,
      sequence: player.sequence + 1,
      settings: rules.version,
      experiment: rules.arm && rules.settings.experiment?.name,
      arm: rules.arm,
      before: ratingOf(player.estimate),
      after: ratingOf(estimate),
      against: ratingOf(level.estimate),
      forecast: update?.forecast ?? model.forecast(terms, player.estimate, level.estimate, attempt),
      moves,
      excluded: player.excluded,
      evidence: update?.evidence,
    },
    overflow: overflows ? { pool, cycle: seenIn(player.seen, pool).cycle, ordinal } : undefined,
  };
}

/** The level's side of outcomes that their players have already taken. */
export function applyToLevel(rules: Rules, level: Level, records: readonly OutcomeRecord[]): Level {
  let { estimate, tally, learned } = level;
  for (const record of records) {
    tally = addResult(tally, record.outcome);
    if (record.moves !== 'both') continue;
    estimate = rules.model.rateLevel(rules.terms, estimate, record, creditOf(record.outcome));
    learned = true;
  }
  return { ...level, estimate, tally, learned };
}

/** The game-wide side. Unlike the other two it can spare a record, so nobody has to wait for it. */
export function learnTerms(rules: Rules, records: readonly OutcomeRecord[]): Terms {
  let { terms } = rules;
  for (const record of records) {
    if (record.moves !== 'neither' && !record.excluded)
      terms = rules.model.learn?.(terms, record, creditOf(record.outcome)) ?? terms;
  }
  return terms;
}

/** Puts a pool's levels back in play for a player who has used them up. */
export function recycle(player: Player, cycle: Cycle): Player {
  const seen = startCycle(player.seen, cycle);
  return seen === player.seen ? player : { ...player, seen };
}
