import { MemoryGame } from '../../core/engine/memory-game.ts';
import { InputError } from '../../core/input.ts';
import type { LevelEdit } from '../../core/level.ts';
import type { BayesSettings } from '../../core/rating/bayes/bayes.ts';
import { knownTerms, nameTerms, type TermSettings } from '../../core/rating/bayes/terms.ts';
import type { Settings } from '../../core/settings.ts';
import type { LogRow } from '../log.ts';
import { createReplayer } from '../replay.ts';
import { type ScoreSummary, Scores } from '../scores.ts';

/** Below this, neither the terms nor the check would mean anything. */
const LEAST_OUTCOMES = 50;

/** Scores on the later outcomes, which the terms were not fitted to. */
export interface Check {
  /** In a game that has played the earlier ones, and so has had time to learn its own terms. */
  running: ScoreSummary;
  /** In a new game. */
  fresh: ScoreSummary;
}

export interface TermFit {
  /** With the fitted terms if they did better in the check, and else as given. */
  settings: Settings;
  improved: boolean;
  fittedOn: number;
  checkedOn: number;
  before: Check;
  after: Check;
  /** The whole log, played under `settings`. */
  game: MemoryGame;
}

/** The model to fit. Call it before reading a long log. */
export function modelToFit({ model }: Settings): BayesSettings {
  if (model.name === 'bayes') return model;
  throw new InputError(`the model "${model.name}" has no terms to fit; use settings whose model is "bayes"`);
}

function play(game: MemoryGame, rows: readonly LogRow[]): ScoreSummary {
  const replay = createReplayer(game);
  const scores = new Scores();
  for (const row of rows) scores.addRecord(replay(row));
  return scores.summary();
}

/** A term that the log says little about is left free, and so is `bias`, which only follows the moment. */
function learnedTerms({ rules: { terms } }: MemoryGame): TermSettings {
  const values = nameTerms(terms);
  const names = knownTerms(terms).filter((name) => name !== 'bias');
  return Object.fromEntries(names.map((name) => [name, Number(values[name].toFixed(3)) || 0]));
}

/** Fits the game-wide terms to the earlier `rows`, and checks them on the last `holdout` of the wins and losses. */
export function fitTerms(
  given: Settings,
  catalogue: readonly LevelEdit[],
  rows: readonly LogRow[],
  holdout: number,
): TermFit {
  const model = modelToFit(given);
  if (rows.length < LEAST_OUTCOMES) {
    throw new InputError(`fitting needs ${LEAST_OUTCOMES} wins and losses, and the log has ${rows.length}`);
  }
  const split = rows.length - Math.ceil(rows.length * holdout);
  const [earlier, later] = [rows.slice(0, split), rows.slice(split)];

  const start = (settings: BayesSettings): MemoryGame => {
    const game = new MemoryGame({ ...given, model: settings }, { selects: false });
    for (const edit of catalogue) game.editLevel(edit);
    return game;
  };
  const train = (settings: BayesSettings): MemoryGame => {
    const game = start(settings);
    play(game, earlier);
    return game;
  };
  const check = (settings: BayesSettings, trained: MemoryGame): Check => ({
    running: play(trained, later),
    fresh: play(start(settings), later),
  });

  // A second pass meets the first players with terms that are already about right.
  const givenGame = train(model);
  const firstPass = learnedTerms(model.learn ? givenGame : train({ ...model, learn: true }));
  const fitted = { ...model, terms: learnedTerms(train({ ...model, learn: true, terms: firstPass })) };
  const fittedGame = train(fitted);

  const [before, after] = [check(model, givenGame), check(fitted, fittedGame)];
  const loss = ({ running, fresh }: Check): number => (running.logLoss ?? 0) + (fresh.logLoss ?? 0);
  const improved = loss(after) < loss(before);
  return {
    settings: improved ? { ...given, model: fitted } : given,
    improved,
    fittedOn: earlier.length,
    checkedOn: later.length,
    before,
    after,
    game: improved ? fittedGame : givenGame,
  };
}
