import type { MemoryGame } from '../core/engine/memory-game.ts';
import type { OutcomeRecord } from '../core/outcome.ts';
import { createSkillWatch, type LogRow } from './log.ts';

/** Makes a function that plays a log's next row into `game`. Its record holds the forecast made before the result was seen. */
export function createReplayer(game: MemoryGame): (row: LogRow) => OutcomeRecord {
  const newSkills = createSkillWatch();
  return (row) => {
    const edit = newSkills(row);
    if (edit) game.editLevel(edit);
    return game.record(row.outcome, row.outcome.time ?? 0);
  };
}
