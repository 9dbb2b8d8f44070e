import type { MemoryGame } from '../core/engine/memory-game.ts';
import type { Moves, OutcomeRecord } from '../core/outcome.ts';
import { createSkillWatch, type LogRow } from './log.ts';

/** Whose rating a row moved when it was played, where the row says that it was not both. */
function movesOf({ outcome: { result }, recorded, excluded }: LogRow): Moves | undefined {
  const isDecided = result === 'win' || result === 'loss';
  if (isDecided ? recorded?.rated === false : recorded?.ignored) return 'neither';
  if (!excluded) return undefined;
  return isDecided ? 'player' : 'neither';
}

/** Makes a function that plays a log's next row into `game`. Its record holds the forecast made before the result was seen. */
export function createReplayer(game: MemoryGame): (row: LogRow) => OutcomeRecord {
  const newSkills = createSkillWatch();
  const play = (row: LogRow, grades?: string): OutcomeRecord => {
    const outcome = grades === undefined ? row.outcome : { ...row.outcome, grades };
    const receivedAt = row.outcome.time ?? 0;
    const moves = movesOf(row);
    return moves
      ? game.recordAgain({ outcome, receivedAt, moves, excluded: row.excluded })
      : game.record(outcome, receivedAt);
  };
  return (row) => {
    const edit = newSkills(row);
    if (edit) game.editLevel(edit);
    if (!row.recorded?.graded) return play(row);
    // An export folds a grade into its outcome. The service counted the two.
    const { id, player, level, result, time, credit } = row.outcome;
    play({ ...row, outcome: { ...row.outcome, result: 'done', credit: undefined, answer: undefined } });
    return play({ ...row, outcome: { id, player, level, result, time, credit } }, id);
  };
}
