import type { LevelEdit } from '../../core/level.ts';
import { type LogOptions, readLog } from '../log.ts';
import { AnswerCollector, type Answers } from './answers.ts';

/** The answers in a log that count, with the gold that `catalogue` gives for their levels. */
export async function readAnswers(
  file: string,
  catalogue: readonly LevelEdit[],
  options: LogOptions,
): Promise<Answers> {
  const collector = new AnswerCollector();
  const onRepeat = (): void => options.onPassedOver?.('sent twice');
  for await (const rows of readLog(file, { ...options, missingIds: 'empty', order: 'any', onRepeat })) {
    for (const { outcome, excluded, recorded } of rows) {
      const { player, level, answer, time } = outcome;
      if (answer === undefined) options.onPassedOver?.('with no answer');
      else if (excluded) options.onPassedOver?.('of excluded players');
      else if (recorded?.ignored) options.onPassedOver?.('with an answer that did not count');
      else collector.add({ player, level, answer, time });
    }
  }
  const gold = new Map(
    catalogue.filter((edit) => edit.gold !== undefined).map((edit) => [edit.id, edit.gold]),
  );
  const answers = collector.finish((level) => gold.get(level) ?? undefined);
  if (answers.task.length === 0)
    throw new Error(`${file}: there are no answers; name their column with --column answer=NAME`);
  for (let repeat = 0; repeat < answers.repeats; repeat++)
    options.onPassedOver?.('in which a player answered a task again');
  return answers;
}
