import { greatest, mean, rollup, shuffler } from 'd3-array';
import { AnswerCollector } from '../../lib/analysis/consensus/answers.ts';
import { Consensus } from '../../lib/analysis/consensus/results.ts';
import { createRandom } from '../../lib/core/random.ts';
import { LivePool, type Verdict } from './live.ts';
import type { Answer, AnswerSet, Task } from './sets.ts';

/** A task in its turn. */
export interface Turn extends Task {
  gold: string | undefined;
}

/** Gives a verdict for each turn that is not gold, by the task's id. */
export type Method = (turns: readonly Turn[], labels: string[]) => Map<string, Verdict>;

const GOLD_EVERY = 20;

/** Shuffles the tasks and their answers, and makes every twentieth task gold. */
export function deal({ tasks, hasGold }: AnswerSet, seed: number): Turn[] {
  const shuffle = shuffler(createRandom(seed));
  return shuffle([...tasks]).map((task, index) => ({
    ...task,
    answers: shuffle([...task.answers]),
    gold: hasGold && index % GOLD_EVERY === 0 ? task.truth : undefined,
  }));
}

function countVotes(answers: readonly Answer[]): Map<string, number> {
  return rollup(
    answers,
    (same) => same.length,
    ({ answer }) => answer,
  );
}

/** A majority vote, which stops early at a lead of `lead`. A tie goes to the label that was given first. */
export function majority(lead: number): Method {
  const decide = (answers: readonly Answer[]): Verdict => {
    const early = answers.findIndex((_, index) => {
      const [first = 0, second = 0] = [...countVotes(answers.slice(0, index + 1)).values()].sort(
        (a, b) => b - a,
      );
      return first - second >= lead;
    });
    const heard = early < 0 ? answers : answers.slice(0, early + 1);
    return { answer: greatest(countVotes(heard), ([, votes]) => votes)?.[0] ?? '', answers: heard.length };
  };
  return (turns) => new Map(turns.map(({ id, answers }) => [id, decide(answers)]));
}

export function live({ areGuests = false, goldFirst = false }): Method {
  return (turns, labels) => {
    const pool = new LivePool(labels, areGuests);
    const verdicts = new Map<string, Verdict>();
    const ordered = goldFirst ? turns.toSorted((a, b) => Number(!a.gold) - Number(!b.gold)) : turns;
    for (const { id, answers, gold } of ordered) {
      const verdict = pool.play(id, answers, gold);
      if (gold === undefined) verdicts.set(id, verdict);
    }
    return verdicts;
  };
}

export function offline({ usesGold = false }): Method {
  return (turns) => {
    const collector = new AnswerCollector();
    for (const { id, answers } of turns)
      for (const { player, answer } of answers) collector.add({ player, level: id, answer });
    const gold = new Map(usesGold ? turns.map((turn) => [turn.id, turn.gold]) : []);
    const found = new Consensus(collector.finish((level) => gold.get(level)));
    return new Map(Array.from(found.tasks(), (task) => [task.level, task]));
  };
}

export interface Score {
  right: number;
  answers: number;
  /** The mean stated confidence, where the method states one. */
  stated: number | undefined;
}

/** Over the tasks that are not gold and whose truth is known. */
export function scoreOf(method: Method, set: AnswerSet, seeds: readonly number[]): Score {
  const judged = seeds.flatMap((seed) => {
    const turns = deal(set, seed);
    const verdicts = method(turns, set.labels);
    return turns
      .filter(({ gold, truth }) => gold === undefined && truth !== undefined)
      .map(({ id, truth }) => ({ ...verdicts.get(id), truth }));
  });
  return {
    right: mean(judged, ({ answer, truth }) => Number(answer === truth)) ?? 0,
    answers: mean(judged, ({ answers }) => answers) ?? 0,
    stated: mean(judged, ({ confidence }) => confidence),
  };
}
