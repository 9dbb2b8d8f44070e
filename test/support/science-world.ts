// Simulated volunteers who answer generated tasks through the library.
import { mean } from 'd3-array';
import { randomLcg, randomNormal } from 'd3-random';
import { createEngineWithClock } from '../../lib/core/engine/create-engine.ts';
import type { SettingsInput } from '../../lib/core/settings.ts';

export interface ScienceWorld {
  seed: number;
  tasks: number;
  volunteers: number;
  labels: number;
  /** The mean of skill less difficulty, in log odds. */
  ease: number;
}

export interface ScienceResult {
  /** The share of tasks whose answer is right. */
  right: number;
  /** Answers for each task, those to gold included. */
  effort: number;
  /** Between a task's true difficulty and the mean true skill of those who answered it. */
  correlation: number;
  /** The most tasks that were ever started and not finished. */
  mostOpen: number;
  /** The share of right answers among the weaker and the stronger half of the honest volunteers. */
  winRates: number[];
}

const GOLD_SHARE = 0.05;
const ONE_ANSWER_SHARE = 0.1;
const SECONDS_A_PLAY = 2;

function correlation(pairs: number[][]): number {
  const moment = (of: (x: number, y: number) => number): number =>
    mean(pairs, ([x = 0, y = 0]) => of(x, y)) ?? 0;
  const [meanX, meanY] = [moment((x) => x), moment((_, y) => y)];
  return (
    moment((x, y) => (x - meanX) * (y - meanY)) /
    Math.sqrt(moment((x) => (x - meanX) ** 2) * moment((_, y) => (y - meanY) ** 2))
  );
}

function majority(answers: string[]): string | undefined {
  const votes = (label: string): number => answers.filter((answer) => answer === label).length;
  return answers.toSorted((a, b) => votes(b) - votes(a))[0];
}

/** With `fixedCount`, each task gets that many answers under `fewest-results`, and the majority decides. */
export function playScience(world: ScienceWorld, fixedCount?: number): ScienceResult {
  const random = randomLcg(world.seed / 1000);
  const normal = randomNormal.source(random)();
  const labels = Array.from({ length: world.labels }, (_, index) => `label-${index}`);
  const anyLabel = (): string => labels[Math.floor(random() * labels.length)] ?? '';
  const levels = Array.from({ length: world.tasks * (1 + GOLD_SHARE) }, (_, index) => ({
    id: String(index),
    isGold: index >= world.tasks,
    truth: anyLabel(),
    difficulty: 1.2 * normal(),
    answers: [] as string[],
    skills: [] as number[],
  }));
  const volunteers = Array.from({ length: world.volunteers }, (_, index) => ({
    id: `v${index}`,
    skill: normal(),
    always: index < world.volunteers * ONE_ANSWER_SHARE ? labels[0] : undefined,
    won: [] as number[],
  }));

  let time = Date.UTC(2027, 0, 1);
  const settings: SettingsInput = {
    pools: { default: fixedCount ? { policy: 'fewest-results' } : { consensus: { labels } } },
  };
  const engine = createEngineWithClock(settings, () => time);
  engine.addLevels(
    levels
      .filter(({ isGold }) => !(isGold && fixedCount))
      .map(({ id, isGold, truth }) => ({ id, gold: isGold ? truth : undefined, retireAfter: fixedCount })),
  );

  const open = new Set<string>();
  let [plays, mostOpen] = [0, 0];
  for (const active = [...volunteers]; active.length > 0; time += SECONDS_A_PLAY * 1000) {
    const at = Math.floor(random() * active.length);
    const volunteer = active[at] as (typeof volunteers)[number];
    const level = levels[Number(engine.next({ player: volunteer.id }).levels[0]?.id)];
    if (!level) {
      active.splice(at, 1);
      continue;
    }
    const knows = random() < 1 / (1 + Math.exp(level.difficulty - volunteer.skill - world.ease));
    const answer = volunteer.always ?? (knows ? level.truth : anyLabel());
    engine.record({ id: String(plays++), player: volunteer.id, level: level.id, result: 'done', answer });
    level.answers.push(answer);
    // One who never looks has no skill to speak of.
    if (!volunteer.always) level.skills.push(volunteer.skill);
    volunteer.won.push(Number(answer === level.truth));
    if (level.isGold || engine.level(level.id)?.retired) open.delete(level.id);
    else open.add(level.id);
    mostOpen = Math.max(mostOpen, open.size);
  }

  const tasks = levels.filter(({ isGold }) => !isGold);
  const honest = volunteers.filter(({ always }) => !always);
  return {
    right:
      mean(tasks, ({ id, answers, truth }) =>
        Number((engine.level(id)?.consensus?.answer ?? majority(answers)) === truth),
      ) ?? 0,
    effort: plays / tasks.length,
    correlation: correlation(
      tasks
        .filter(({ skills }) => skills.length > 0)
        .map(({ difficulty, skills }) => [difficulty, mean(skills) ?? 0]),
    ),
    mostOpen,
    winRates: [-1, 1].map(
      (side) => mean(honest.filter(({ skill }) => Math.sign(skill) === side).flatMap(({ won }) => won)) ?? 0,
    ),
  };
}
