import type { Level } from '../level.ts';
import type { Judgement, Moves, QueuedOutcome, Receipt } from '../outcome.ts';
import type { Player } from '../player.ts';
import { isFrozen, type Rules } from '../rules.ts';
import { verdictOn, weighAnswer } from '../science/answers.ts';

/** How an outcome reached the player's side. */
export interface Arrival extends Receipt {
  /** A guest sent it for a level that `next` had not offered them. */
  unoffered?: boolean | undefined;
}

/** Decides what an outcome counts for. */
export function judge(
  rules: Rules,
  player: Player,
  level: Level,
  outcome: QueuedOutcome,
  { guest, unoffered }: Arrival,
): Judgement {
  const { excluded } = player;
  const isTutorial = rules.tutorialSteps.has(level.id);
  // Judging what was not offered would let a guest try every label on a gold level.
  const verdict = unoffered ? undefined : verdictOn(level, outcome);
  const result = verdict ?? outcome.result;
  let moves: Moves = excluded || isFrozen(rules.settings, level.estimate) ? 'player' : 'both';
  if (isTutorial || result === 'skip' || result === 'done') moves = 'neither';

  const counts = !unoffered && !excluded && result !== 'skip' && outcome.grades === undefined;
  if (!counts || !rules.questions.has(level.pool)) return { moves, excluded, counts, verdict };
  // Where there is a question, only an answer to it counts.
  const weighed = weighAnswer(rules, player, level, outcome, guest === true);
  return { moves, excluded, counts: weighed !== undefined, verdict, ...weighed };
}
