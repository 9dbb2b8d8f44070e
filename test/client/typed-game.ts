// Never run: types.test.ts checks it as a game's own compiler would.
import { createClient } from 'levelmatch/client';

const client = createClient<{ file: string }>({ url: 'http://127.0.0.1', game: 'game', key: 'key' });
const next = await client.next(undefined, { choices: true, consent: true, segment: 'casual' });

export const arm: string | undefined = next.experiment?.arm;
export const isOver: boolean = next.empty === 'nothing-left' || next.run?.ended === true;
export const labels: string[] = next.levels.map(
  ({ reason, pool, choice, repeat, data }) =>
    `${reason === 'tutorial'} ${pool} ${choice} ${repeat} ${data.file}`,
);
// @ts-expect-error The service sends no such field.
next.levels[0].tutorial;
// @ts-expect-error The client names the player.
client.next(undefined, { player: 'other' });
