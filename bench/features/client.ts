import type { Client } from '../../lib/client/index.ts';
import { createIssuer } from '../../test/support/open-id-issuer.ts';
import { answers, traits } from './inputs.ts';
import { type Feature, type Stage, times } from './stage.ts';

const through = 'client';

function asGuest(
  name: string,
  size: number,
  unit: string,
  work: (client: Client, size: number, stage: Stage) => unknown,
): Feature {
  return {
    name: `A guest's ${name}`,
    through,
    size,
    unit,
    async prepare(count, stage) {
      await stage.open();
      const client = await stage.client();
      return () => work(client, count, stage);
    },
  };
}

export const CLIENT_FEATURES: Feature[] = [
  asGuest('`next`', 10, 'plays', async (client, size, { population }) => {
    let next = await client.next();
    for (const { result } of population.plays(size))
      next = await client.next({ level: String(next.levels[0]?.id), result });
  }),
  asGuest('`report`, then `pending` and `flush`', 200, 'outcomes', async (client, size, { population }) => {
    for (const { level, result } of population.plays(size)) client.report({ level, result });
    while (client.pending() > 0) await client.flush();
  }),
  asGuest('`startWaves` and `finish`, then `flush`', 10, 'waves', async (client, size) => {
    const waves = await client.startWaves();
    for (let wave = 0; wave < size; wave++) waves.finish(traits());
    await client.flush();
  }),
  asGuest('wave, `answer` and `playAgain`', 10, 'plays', async (client, size) => {
    const waves = await client.startWaves();
    for (let play = 0; play < size; play++) {
      waves.finish(traits());
      await client.answer({ answers: answers() });
      waves.playAgain();
    }
  }),
  {
    name: '`guest` and `link`, then `signIn` and `recover`',
    through,
    size: 10,
    unit: 'guests',
    async prepare(size, stage) {
      const issuer = await createIssuer();
      stage.cleanUps.push(issuer.stop);
      await stage.call('PUT', '', issuer.settings);
      const devices = await times(size, async (index) => ({
        client: await stage.client(),
        idToken: await issuer.idToken(`account-${index}`),
      }));
      return () =>
        times(size, async (index) => {
          const { client, idToken } = devices[index] as (typeof devices)[number];
          const { recoveryCode } = await client.guest();
          await client.link(idToken);
          await client.signIn(idToken);
          await client.recover(recoveryCode);
        });
    },
  },
];
