// The player's side of an answer: judging it against gold, weighing it, and what it teaches about the player.

import type { Lesson } from '../consensus/lesson.ts';
import type { Question } from '../consensus/settings.ts';
import { isProven, teachVolunteer } from '../consensus/volunteer.ts';
import { weigh } from '../consensus/vote.ts';
import type { Level } from '../level.ts';
import type { Judgement, Outcome, OutcomeRecord } from '../outcome.ts';
import type { Player } from '../player.ts';
import { hasTag, tagOf, withTag } from '../recent.ts';
import type { Rules } from '../rules.ts';
import { ofPool, withPool } from './state.ts';

/** Enough that answering one gold level over and over proves nothing. */
const GOLD_REMEMBERED = 16;
const MAX_LABELS_NAMED = 20;

export function labelFault(field: string, { labels }: Question, label: string): string | undefined {
  if (labels.includes(label)) return undefined;
  const more = labels.length > MAX_LABELS_NAMED ? ` and ${labels.length - MAX_LABELS_NAMED} more` : '';
  return `${field}: must be one of this pool's labels: ${labels.slice(0, MAX_LABELS_NAMED).join(', ')}${more}`;
}

/** Why an outcome cannot be taken for this level, if it cannot. Tasks and gold levels are refused alike. */
export function answerFault(
  rules: Rules,
  level: Level,
  { answer, result }: Outcome,
  isGuest: boolean,
): string | undefined {
  const question = rules.questions.get(level.pool);
  const isGold = level.gold !== undefined;
  // Gold overrules a trusted key's result. On a task, the answer beside it would be lost.
  const isRefused = isGuest ? question || isGold : question && !isGold && answer !== undefined;
  if (isRefused && (result === 'win' || result === 'loss'))
    return 'result: this level is judged by the service, so send `done` with an `answer`';
  return question && answer !== undefined ? labelFault('answer', question, answer) : undefined;
}

export function verdictOn({ gold }: Level, { answer, result }: Outcome): Judgement['verdict'] {
  if (gold === undefined || answer === undefined || result === 'skip') return undefined;
  return answer === gold ? 'win' : 'loss';
}

export function isProvenOnGold({ questions }: Rules, player: Player): boolean {
  return [...questions].some(([pool, question]) => isProven(question, ofPool(player.volunteer, pool)));
}

export function weighAnswer(
  rules: Rules,
  player: Player,
  level: Level,
  { answer, result }: Outcome,
  isGuest: boolean,
): Pick<Judgement, 'vote' | 'unproven'> | undefined {
  const question = rules.questions.get(level.pool);
  const isAnswer = result === 'done' || (level.gold !== undefined && result !== 'skip');
  if (!isAnswer || answer === undefined || !question?.labels.includes(answer)) return undefined;
  if (level.gold !== undefined && hasTag(player.gold, tagOf(level.id))) return undefined;
  const crowd = ofPool(rules.science.crowds, level.pool);
  return {
    vote: weigh(question, crowd, ofPool(player.volunteer, level.pool), answer, isGuest),
    unproven: (isGuest && !isProvenOnGold(rules, player)) || undefined,
  };
}

function teach(player: Player, pool: string, lesson: Lesson): Player {
  return {
    ...player,
    volunteer: withPool(player.volunteer, pool, teachVolunteer(ofPool(player.volunteer, pool), lesson)),
  };
}

/** Gold outside a pool with consensus, as in training, speaks for every pool that has its labels. */
export function learnFromAnswer(
  { questions, pools, science }: Rules,
  player: Player,
  { id, pool, gold }: Level,
  { outcome, verdict, guest }: OutcomeRecord,
): Player {
  if (outcome.lesson) return teach(player, pool, outcome.lesson);
  const { answer: said } = outcome;
  if (!verdict || gold === undefined || said === undefined || hasTag(player.gold, tagOf(id))) return player;
  // One guest can tell the next what a pool has shown them, so that counts only for want of hidden gold.
  const isShown = guest && pools.get(pool)?.showVerdict;
  const speaksFor = (name: string): boolean =>
    name === pool || !(questions.has(pool) || (isShown && science.goldPools.includes(name)));
  return [...questions]
    .filter(([name, { labels }]) => speaksFor(name) && labels.includes(gold) && labels.includes(said))
    .reduce((taught, [name]) => teach(taught, name, { said, truth: gold, confidence: 1, checked: true }), {
      ...player,
      gold: withTag(player.gold, tagOf(id), GOLD_REMEMBERED),
    } as Player);
}
