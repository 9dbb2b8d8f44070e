import { InputError } from '../../core/input.ts';
import type { StudyOptions } from './options.ts';
import type { MeasuredPlayer } from './players.ts';

export interface Rule {
  /** Who it leaves out. */
  reason: string;
  admits(player: MeasuredPlayer): boolean;
}

/** The rules in force, in the order that they apply. */
export function inclusionRules(players: readonly MeasuredPlayer[], options: StudyOptions): Rule[] {
  const { joinedAfter, finishedOnly, finishLevel, minAttempted, minCompleted } = options;
  const rules: Rule[] = [];
  const knowsFinish = players.some(({ finished }) => finished !== undefined);
  if (finishLevel !== undefined && !knowsFinish) {
    throw new InputError(`--finish-level: nobody played a level called "${finishLevel}"`);
  }
  if (players.some(({ participant }) => participant.isExcluded))
    rules.push({ reason: 'were excluded by the game', admits: ({ participant }) => !participant.isExcluded });
  if (joinedAfter !== undefined) {
    if (players.every(({ joinedAt }) => joinedAt === undefined)) {
      throw new InputError('--joined-after needs times, and there are none');
    }
    rules.push({
      reason: `joined before ${new Date(joinedAfter).toISOString()}`,
      admits: ({ joinedAt = joinedAfter }) => joinedAt >= joinedAfter,
    });
  }
  if (finishedOnly) {
    if (!knowsFinish)
      throw new InputError('--finished-only needs --finish-level, or enrolments with a finished column');
    rules.push({ reason: 'did not finish', admits: ({ finished = false }) => finished });
  }
  if (minAttempted > 0) {
    rules.push({
      reason: `attempted fewer than ${minAttempted}`,
      admits: ({ attempted }) => attempted >= minAttempted,
    });
  }
  if (minCompleted > 0) {
    rules.push({
      reason: `completed fewer than ${minCompleted}`,
      admits: ({ completed }) => completed >= minCompleted,
    });
  }
  return rules;
}

/** Marks who is included, and counts each of the others under the first rule that they fail. */
export function applyRules(players: readonly MeasuredPlayer[], rules: readonly Rule[]): number[] {
  const excluded = rules.map(() => 0);
  for (const player of players) {
    const failed = rules.findIndex((rule) => !rule.admits(player));
    player.included = failed < 0;
    if (failed >= 0) excluded[failed] = (excluded[failed] ?? 0) + 1;
  }
  return excluded;
}
