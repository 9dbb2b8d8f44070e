// The level's side of an answer, and what a closed task owes to those who answered it.

import { addTrial, teachCrowd } from '../consensus/crowd.ts';
import { checkedLesson, lessonsOf } from '../consensus/grading.ts';
import type { Lesson } from '../consensus/lesson.ts';
import type { Question } from '../consensus/settings.ts';
import { tryOnGold } from '../consensus/trial.ts';
import { gradeOutcome } from '../grade.ts';
import type { Level } from '../level.ts';
import type { OutcomeRecord, QueuedOutcome } from '../outcome.ts';
import type { Rules } from '../rules.ts';
import { hasGoldFor, ofPool, type ScienceState, withPool } from './state.ts';
import { type Cast, castVote, isSettled, recountTask, type Task, type TaskRules } from './task.ts';

/** A logged answer that counted for its task, with its place in the level's order. */
export interface CountedAnswer {
  record: OutcomeRecord;
  position: number;
}

export function needsProof({ science, pools }: Rules, pool: string, question: Question): boolean {
  return pools.get(pool)?.requireProof !== false && hasGoldFor(science, question);
}

function taskRules(rules: Rules, { pool, retireAfter = Infinity }: Level): TaskRules | undefined {
  const question = rules.questions.get(pool);
  if (!question) return undefined;
  const crowd = ofPool(rules.science.crowds, pool);
  return {
    question,
    crowd,
    needsProof: needsProof(rules, pool, question),
    maxAnswers: Math.min(question.maxAnswers, retireAfter),
  };
}

export function takeVote(
  rules: Rules,
  level: Level,
  { outcome: { player }, vote, unproven, verdict }: OutcomeRecord,
): Level {
  const own = vote && taskRules(rules, level);
  if (!vote || !own) return level;
  if (!verdict) return { ...level, consensus: castVote(own, level.consensus, { player, vote, unproven }) };
  return level.gold === undefined
    ? level
    : { ...level, trial: tryOnGold(own.question, own.crowd, level.trial, vote, level.gold).running };
}

/** What a record teaches its pool. `level` is as the record found it. */
export function learnScience(
  rules: Rules,
  level: Level,
  { outcome, vote, verdict, excluded }: OutcomeRecord,
): ScienceState {
  const { science } = rules;
  const own = (outcome.lesson || (vote && verdict)) && !excluded ? taskRules(rules, level) : undefined;
  if (!own) return science;
  let { crowd } = own;
  if (outcome.lesson) {
    crowd = teachCrowd(crowd, outcome.lesson);
  } else if (vote && level.gold !== undefined) {
    const { trial } = tryOnGold(own.question, crowd, level.trial, vote, level.gold);
    crowd = teachCrowd(trial ? addTrial(crowd, trial) : crowd, checkedLesson(vote, level.gold));
  }
  return crowd ? { ...science, crowds: withPool(science.crowds, level.pool, crowd) } : science;
}

/** The votes among these answers, in the level's order, from `after` on. */
function votesOf(answers: readonly CountedAnswer[], after = 0): (Cast & { record: OutcomeRecord })[] {
  return answers.flatMap(({ record, position }) =>
    record.vote && position > after
      ? [{ player: record.outcome.player, vote: record.vote, unproven: record.unproven, record }]
      : [],
  );
}

export function gradeByLesson(record: Pick<OutcomeRecord, 'outcome'>, lesson: Lesson): QueuedOutcome {
  const { player, id } = record.outcome;
  const grade = gradeOutcome({ player, id, result: lesson.said === lesson.truth ? 'win' : 'loss' }, record);
  return { ...grade, lesson: { ...lesson } };
}

/** The grades that a task owes, each with the answer that it is for. Sending one again is harmless. */
export function gradesOwed(
  rules: Rules,
  level: Level,
  answers: readonly CountedAnswer[],
): { grade: QueuedOutcome; record: OutcomeRecord }[] {
  const { consensus: task } = level;
  const own = taskRules(rules, level);
  if (!own || !isSettled(task) || level.gold !== undefined) return [];
  const isDecided = task.state === 'decided';
  const casts = votesOf(answers, isDecided ? 0 : task.reopened?.position);
  const votes = casts.map(({ vote }) => vote);
  const lessons = isDecided
    ? votes.map((vote) => checkedLesson(vote, task.answer))
    : lessonsOf(own.question, own.crowd, votes, task.answer);
  return casts.flatMap(({ record }, index) => {
    const lesson = lessons[index];
    return lesson ? [{ grade: gradeByLesson(record, lesson), record }] : [];
  });
}

/** The level with its task counted again from the answers that still stand, if any have gone or come back. */
export function recount(
  rules: Rules,
  level: Level,
  former: Task | undefined,
  answers: readonly CountedAnswer[],
): Level {
  const own = taskRules(rules, level);
  const { consensus: task } = level;
  const consensus = own ? recountTask(own, task, former, votesOf(answers, task?.reopened?.position)) : task;
  return consensus === task ? level : { ...level, consensus };
}

/** A grade that consensus gave, as the level's present answer would give it. Nothing if it no longer has one. */
export function regrade({ consensus: task, gold }: Level, grade: QueuedOutcome): QueuedOutcome | undefined {
  const truth = gold ?? (isSettled(task) ? task.answer : undefined);
  if (!grade.lesson || grade.lesson.truth === truth) return grade;
  if (truth === undefined) return undefined;
  const checked = gold !== undefined || task?.state === 'decided';
  const lesson = { ...grade.lesson, truth, checked, confidence: checked ? 1 : (task?.confidence ?? 0) };
  return { ...grade, result: lesson.said === truth ? 'win' : 'loss', lesson };
}
