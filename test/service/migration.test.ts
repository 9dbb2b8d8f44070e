// On the table in memory, where a long log is cheap. `stored-formats.test.ts` migrates what format 1 really stored.
import { expect, it, vi } from 'vitest';
import { Migration } from '../../lib/service/migration/migration.ts';
import { Table } from '../../lib/service/platform/table.ts';
import { countPools } from '../support/pools.ts';
import { insist } from './faults/operator.ts';
import { World } from './faults/world.ts';

vi.mock('node:timers/promises', async (original) => ({ ...(await original()), setTimeout: async () => {} }));

const LENGTH = 530;
const upTo = (last) => Array.from({ length: last }, (_, n) => n + 1);

async function playLongLog() {
  const world = new World(1);
  const call = (...request) => world.run(insist(world, ...request));
  await call('PUT', '', { preset: 'paradox' });
  for (let start = 0; start < LENGTH; start += 100) {
    const ids = upTo(LENGTH).slice(start, start + 100);
    await call('POST', '/outcomes', {
      outcomes: ids.map((id) => ({ id: String(id), player: 'p', level: `l${id % 3}`, result: 'win' })),
    });
  }
  await call('POST', '/repair/exclude', { player: 'cheat', excluded: true });
  async function pages(limit) {
    const all = [];
    let cursor;
    do {
      const page = await call('GET', `/outcomes?player=p&limit=${limit}${cursor ? `&cursor=${cursor}` : ''}`);
      all.push(page.items.map(({ sequence }) => sequence));
      cursor = page.cursor;
    } while (cursor);
    return all;
  }
  return { world, call, pages };
}

/** Takes away all that format 1 did not store. */
function makeOld(table) {
  for (const item of [...table.items.values()]) {
    const { list, group, lane, byChance, ...rest } = item;
    const type = item.type.S;
    if (['census', 'firstOutcomes', 'migration'].includes(type)) table.delete({ Key: item });
    else if (type === 'settings' || type === 'outcome') table.put({ Item: rest });
    else table.put({ Item: Object.fromEntries(Object.entries(item).filter(([name]) => name !== 'group')) });
  }
}

it('pages a long log from its latest outcome back, before and after an interrupted migration', async () => {
  const { world, call, pages } = await playLongLog();
  const expectLatestFirst = async () => {
    expect((await call('GET', '/outcomes?player=p&limit=5')).items.map(({ sequence }) => sequence)).toEqual([
      526, 527, 528, 529, 530,
    ]);
    expect((await pages(200)).reverse().flat()).toEqual(upTo(LENGTH));
  };
  await expectLatestFirst();

  makeOld(world.table);
  expect((await pages(200)).flat().sort((a, b) => a - b)).toEqual(upTo(LENGTH));
  const step = () => Migration.of(new Table(world.table, 'table')).work({ deadline: 0 });
  expect(await step()).toEqual({ done: false, items: 500 });
  const dying = {
    send: (command) =>
      command.input.UpdateExpression ? Promise.reject(new Error('killed')) : world.table.send(command),
  };
  await expect(Migration.of(new Table(dying, 'table')).work()).rejects.toThrow('killed');
  expect(await step()).toMatchObject({ done: true });

  await expectLatestFirst();
  const { items: levels } = await call('GET', '/levels?state=active');
  expect(levels).toHaveLength(3);
  expect((await call('GET', '/pools')).items).toMatchObject(countPools(levels));
  expect((await call('GET', '/players?state=excluded')).items).toMatchObject([{ id: 'cheat' }]);
});
