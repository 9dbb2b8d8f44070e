// Simulated volunteers finish generated tasks through the HTTP API.
import { mean, sum } from 'd3-array';
import pMap from 'p-map';
import { LABELS } from '../../demo/seabed/pictures.ts';
import type { LevelView, NextReply } from '../../lib/index.ts';
import type { Runtime } from '../../lib/local/runtime.ts';
import { createRequest, type Request } from './game.ts';
import { createGame } from './host.ts';
import { percent, table } from './report.ts';
import {
  answerOf,
  generateTasks,
  generateVolunteers,
  majorityAccuracy,
  STUBBORN_ANSWER,
  type Task,
  type Volunteer,
} from './volunteers.ts';

const FIXED_COUNTS = [5, 7];
const ANSWERS_A_SITTING = 5;
const VOLUNTEERS_AT_ONCE = 4;

const tasks = generateTasks('task', 40);
const gold = generateTasks('gold', 6);
const volunteers = generateVolunteers(9);
const byId = new Map([...tasks, ...gold].map((task) => [task.id, task]));

/** Asks for a few tasks at once, and answers them. Gives their number. */
async function sit(request: Request, volunteer: Volunteer): Promise<number> {
  const player = volunteer.id;
  const { levels } = await request<NextReply>('POST', '/next', { player, count: ANSWERS_A_SITTING });
  const outcomes = levels.map(({ id }) => {
    const task = byId.get(id);
    if (!task) throw new Error('The service offered none of the demo tasks');
    return { id, player, level: id, result: 'done', answer: answerOf(volunteer, task) };
  });
  if (outcomes.length > 0) await request('POST', '/outcomes', { outcomes });
  return outcomes.length;
}

function resultRow(method: string, chanceRight: (task: Task) => number, answers: number): string[] {
  return [method, percent(mean(tasks, chanceRight) ?? 0), (answers / tasks.length).toFixed(1)];
}

/** Gives the game's address in the console. */
export async function demonstrateScience(runtime: Runtime): Promise<string> {
  const settings = { pools: { reef: { consensus: { labels: LABELS } } } };
  const { gameUrl, createKey, consoleUrl } = await createGame(runtime, 'reef', settings);
  const request = createRequest(gameUrl, await createKey('server'));
  const levels = [
    ...tasks.map(({ id }) => ({ id, pool: 'reef' })),
    ...gold.map(({ id, truth }) => ({ id, pool: 'reef', gold: truth })),
  ];
  await request('POST', '/levels', { levels });
  const careless = volunteers.filter(({ kind }) => kind === 'careless').length;
  console.log(`
The game "reef" has ${tasks.length} generated tasks with ${LABELS.length} labels, and ${gold.length} gold levels, whose answers are known.
Of its ${volunteers.length} simulated volunteers, ${careless} are careless and one always says "${STUBBORN_ANSWER}". The service is not told which.`);

  let given = 0;
  for (let before = -1; given > before; ) {
    before = given;
    given += sum(await pMap(volunteers, (own) => sit(request, own), { concurrency: VOLUNTEERS_AT_ONCE }));
    await runtime.drained();
  }

  const { items } = await request<{ items: LevelView[] }>('GET', `/levels?limit=${levels.length}`);
  const found = new Map(items.map(({ id, consensus }) => [id, consensus]));
  const agreed = items.filter(({ consensus }) => consensus?.state === 'agreed').length;
  const toGold = sum(items, (level) => (level.gold === undefined ? 0 : level.results));
  console.log(`
${table([
  ['', 'tasks right', 'answers a task'],
  resultRow('levelmatch', ({ id, truth }) => Number(found.get(id)?.answer === truth), given),
  ...FIXED_COUNTS.map((count) =>
    resultRow(
      `majority of ${count}`,
      (task) => majorityAccuracy(volunteers, task, count),
      count * tasks.length,
    ),
  ),
])}

It became sure of ${agreed} tasks. Its ${given} answers include ${toGold} to gold levels, a cost that more tasks would share.`);
  return consoleUrl;
}
