import * as z from 'zod';
import { checkEdits } from '../catalogue.ts';
import { type Grade, gradeOutcome, gradeSchema, REGRADE_REASON, sameGrade } from '../grade.ts';
import { InputError, idSchema, parseInput } from '../input.ts';
import { type Level, type LevelEdit, levelEditSchema } from '../level.ts';
import {
  CONFLICT_REASON,
  type Outcome,
  type OutcomeRecord,
  outcomeSchema,
  type QueuedOutcome,
  sameOutcome,
} from '../outcome.ts';
import { answerFault } from '../science/answers.ts';
import { applyDecision, type Decision, decisionSchema } from '../science/decisions.ts';
import { gradesOwed } from '../science/votes.ts';
import { type NextReply, type NextRequest, nextRequestSchema } from '../selection/reply.ts';
import { resolveSettings, type Settings, type SettingsInput } from '../settings.ts';
import { MemoryGame } from './memory-game.ts';
import {
  type AnswerView,
  type LevelView,
  type PlayerView,
  viewAnswer,
  viewLevel,
  viewPlayer,
} from './views.ts';

/** One game in memory, under the same rules as the service. Bad input throws an `InputError` and changes nothing. */
export interface Engine {
  readonly settings: Settings;
  /** Adds levels, or edits those that exist. */
  addLevels(levels: readonly LevelEdit[]): void;
  /** Applies an outcome once. Returns false for a repeat, and throws if its id was used for a different outcome. */
  record(outcome: Outcome): boolean;
  /** Rates a `done` outcome, once. Returns false for a repeat, and throws for a different second grade. */
  grade(grade: Grade): boolean;
  /** An expert's word on a task: its answer, to reopen it, or its gold. */
  decide(decision: Decision): void;
  /** The answers that counted for a task, in order. */
  answers(level: string): AnswerView[];
  next(request: NextRequest): NextReply;
  /** The chance that the player wins the level. One that is not known yet counts as new. */
  predict(player: string, level: string): number;
  player(id: string): PlayerView | undefined;
  level(id: string): LevelView | undefined;
  players(): PlayerView[];
  levels(): LevelView[];
}

const levelEditsSchema = z.object({ levels: z.array(levelEditSchema) });
const fastOutcomeSchema = z.compile(outcomeSchema);
const fastNextRequestSchema = z.compile(nextRequestSchema);
const pairSchema = z.compile(z.object({ player: idSchema, level: idSchema }));

export function createEngineWithClock(input: SettingsInput, now: () => number): Engine {
  const settings = resolveSettings(input);
  const game = new MemoryGame(settings);
  // Data is copied in and out as JSON, as the service does, so that the caller's objects stay the caller's.
  const levelData = new Map<string, string>();
  const dataOf = (id: string): unknown => JSON.parse(levelData.get(id) ?? 'null') ?? undefined;
  const logs = new Map<string, Map<string, Pick<OutcomeRecord, 'outcome' | 'verdict'>>>();
  const view = (level: Level): LevelView =>
    viewLevel(level, dataOf(level.id), structuredClone(game.best(level.id)));

  function recordOnce(outcome: QueuedOutcome, conflict: string): boolean {
    const first = logs.get(outcome.player)?.get(outcome.id);
    if (first && !(outcome.grades === undefined ? sameOutcome : sameGrade)(first.outcome, outcome))
      throw new InputError(`id: ${conflict}`);
    if (first) return false;
    const level = outcome.answer === undefined ? undefined : game.levels.get(outcome.level);
    const fault = level && answerFault(game.rules, level, outcome, false);
    if (fault) throw new InputError(fault);

    if (outcome.data !== undefined) outcome.data = JSON.parse(JSON.stringify(outcome.data));
    const { verdict, vote } = game.record(outcome, now());
    const log = logs.get(outcome.player) ?? new Map();
    logs.set(outcome.player, log.set(outcome.id, { outcome, verdict }));
    if (vote && !verdict) gradeAnswers(outcome.level);
    return true;
  }

  function gradeAnswers(id: string): void {
    const level = game.levels.get(id);
    for (const { grade } of level ? gradesOwed(game.rules, level, game.answers(id)) : []) {
      if (!logs.get(grade.player)?.has(grade.id)) recordOnce(grade, REGRADE_REASON);
    }
  }

  return {
    settings: structuredClone(settings),
    addLevels(levels) {
      const edits = parseInput(levelEditsSchema, { levels }).levels;
      checkEdits(game.rules, edits, (id) => game.levels.get(id));
      for (const edit of edits) {
        game.editLevel(edit);
        if (edit.data !== undefined) levelData.set(edit.id, JSON.stringify(edit.data));
      }
    },
    record: (given) => recordOnce(parseInput(fastOutcomeSchema, given), CONFLICT_REASON),
    grade(given) {
      const grade = parseInput(gradeSchema, given);
      return recordOnce(gradeOutcome(grade, logs.get(grade.player)?.get(grade.id)), REGRADE_REASON);
    },
    decide(given) {
      const decision = parseInput(decisionSchema, given);
      game.putLevel(
        applyDecision(game.rules, game.levels.get(decision.level), decision, game.position(decision.level)),
      );
      gradeAnswers(decision.level);
    },
    answers: (level) => game.answers(level).map(viewAnswer),
    next(request) {
      const { player, count, pool, choices, consent, segment } = parseInput(fastNextRequestSchema, request);
      const reply = game.next(player, { count, pool, choices, consent, segment, time: now() });
      for (const offer of reply.levels) offer.data = dataOf(offer.id);
      return reply;
    },
    predict(player, level) {
      parseInput(pairSchema, { player, level });
      return game.predict(player, level, now());
    },
    player(id) {
      const player = game.players.get(id);
      return player && viewPlayer(player);
    },
    level(id) {
      const level = game.levels.get(id);
      return level && view(level);
    },
    players: () => Array.from(game.players.values(), viewPlayer),
    levels: () => Array.from(game.levels.values(), view),
  };
}
