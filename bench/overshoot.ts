// How many results go to tasks that needed no more, when 200 volunteers work through a pool over HTTP without a pause?
// After `npm run build`: tsx bench/overshoot.ts [TASKS] [RETIRE_AFTER]

import type { NextReply } from '../lib/index.ts';
import { startRuntime } from '../lib/local/runtime.ts';
import { createServiceCaller } from '../lib/operator/service-caller.ts';
import { pack } from '../lib/service/platform/batching.ts';

const TASKS = Number(process.argv[2] ?? 10_000);
const RETIRE_AFTER = Number(process.argv[3] ?? 1);
const VOLUNTEERS = 200;

const runtime = await startRuntime();
const call = createServiceCaller({ url: runtime.url, key: runtime.adminKey, game: 'tasks' });
await call('PUT', '', JSON.stringify({ policy: 'fewest-results' }));
const tasks = Array.from({ length: TASKS }, (_, index) => ({ id: `t${index}`, retireAfter: RETIRE_AFTER }));
for (const levels of pack(tasks, 500)) await call('POST', '/levels', JSON.stringify({ levels }));

let results = 0;
async function volunteer(player: string): Promise<void> {
  let outcomes: { id: string; level: string; result: 'done' }[] = [];
  for (;;) {
    const reply = await call<NextReply & { confirmed: string[] }>(
      'POST',
      '/next',
      JSON.stringify({ player, outcomes }),
    );
    const [task] = reply.levels;
    if (!task) return;
    outcomes = outcomes.filter(({ id }) => !reply.confirmed.includes(id));
    outcomes.push({ id: String(results++), level: task.id, result: 'done' });
  }
}
await Promise.all(Array.from({ length: VOLUNTEERS }, (_, index) => volunteer(`p${index}`)));
await runtime.stop();

const overshoot = 1 - (TASKS * RETIRE_AFTER) / results;
console.log(
  `${results} results for ${TASKS} tasks that need ${RETIRE_AFTER}: ${(100 * overshoot).toFixed(1)}% overshoot`,
);
