import { expect, it } from 'vitest';
import { range } from '../../core/support.ts';
import { repair } from '../../support/repair.ts';
import { useService } from '../../support/service.ts';

const service = useService();
const ratingOf = async (game) => (await game.get('/levels', { id: 'a' })).rating;
let ids = 0;

async function lose(game, players) {
  for (const player of players) {
    await game.post('/outcomes', { outcomes: [{ id: `o${ids++}`, player, level: 'a', result: 'loss' }] });
    await game.drained();
  }
}

it.each([{}, { revision: 1 }])(
  'leaves out a guess that came too late to count in play, for a level with %j',
  async (fields) => {
    const game = await service.newGame({}, [{ id: 'a', rating: 1600, ...fields }]);
    await lose(game, range(6).map(String));
    await game.post('/levels', { levels: [{ id: 'a', rating: 1000, deviation: 20 }] });
    const played = await ratingOf(game);
    expect(played).toBeGreaterThan(1700);
    await repair(service, game, 'rebuild');
    expect(await ratingOf(game)).toBeCloseTo(played, 2);
  },
);

it("undoes a void, but does not bring back an erased player's effect", async () => {
  const [game, without] = [
    await service.newGame({}, [{ id: 'a' }]),
    await service.newGame({}, [{ id: 'a' }]),
  ];
  await lose(game, ['ann', 'gone', 'bob']);
  await lose(without, ['ann', 'bob']);
  await game.call('DELETE', '/players?id=gone');
  await repair(service, game, 'void', '--player', 'bob');
  await repair(service, game, 'rebuild');
  expect(await game.get('/levels', { id: 'a' })).toMatchObject({ losses: 1 });

  await repair(service, game, 'rebuild', '--undo');
  expect(await game.get('/levels', { id: 'a' })).toMatchObject({ losses: 2 });
  expect(await ratingOf(game)).toBeCloseTo(await ratingOf(without), 2);
});
