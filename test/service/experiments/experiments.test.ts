import { expect, it } from 'vitest';
import { useService } from '../../support/service.ts';

const service = useService();

const weighted = (a, b) => ({
  experiment: {
    name: 'pace',
    arms: [
      { name: 'a', weight: a, settings: { desiredWinRate: 0.9 } },
      { name: 'b', weight: b },
    ],
  },
});

it('enrols at the first next, and keeps the arm when the weights change', async () => {
  const game = await service.newGame(weighted(1, 0), [{ id: 'l', deviation: 60 }]);
  expect(await game.post('/next', { player: 'p', segment: 'casual' })).toMatchObject({
    experiment: { name: 'pace', arm: 'a' },
    desiredWinRate: 0.9,
  });
  expect(await game.all('/players')).toMatchObject([{ id: 'p', wins: 0 }]);

  await game.put(weighted(0, 1));
  const outcomes = [{ id: '1', level: 'l', result: 'win' }];
  expect((await game.post('/next', { player: 'p', outcomes })).experiment.arm).toBe('a');
  expect((await game.post('/next', { player: 'q' })).experiment.arm).toBe('b');
  await game.drained();
  expect(await game.all('/outcomes', { player: 'p' })).toMatchObject([{ experiment: 'pace', arm: 'a' }]);
  expect(await game.get('/levels', { id: 'l' })).toMatchObject({ rating: 1500, wins: 1 });
  expect(await game.all('/journal', { player: 'p', kind: 'enrolment' })).toEqual([
    { player: 'p', experiment: 'pace', arm: 'a', segment: 'casual', enrolledAt: expect.any(Number) },
  ]);
});

it("pages through a player's enrolments, and erases them with the player", async () => {
  const game = await service.newGame();
  const names = ['e1', 'e2', 'e3', 'e4', 'e5'];
  for (const name of names) {
    await game.put({ experiment: { name, template: 'paradox' } });
    await Promise.all([game.post('/next', { player: 'p' }), game.post('/next', { player: 'p' })]);
  }
  const query = { player: 'p', kind: 'enrolment', limit: 2 };
  expect((await game.all('/journal', query)).map(({ experiment }) => experiment).sort()).toEqual(names);
  await game.call('DELETE', '/players?id=p');
  expect(await game.all('/journal', query)).toEqual([]);
  expect((await game.call('POST', '/next', { player: 'p' })).status).toBe(410);
});

it.each([false, true])(
  'keeps what was played before consent out of the arm, with newPlayersOnly %s',
  async (newPlayersOnly) => {
    const experiment = { name: 'e', arms: [{ name: 'only' }], requireConsent: true, newPlayersOnly };
    const game = await service.newGame({ experiment }, [{ id: 'l' }]);
    const outcomes = (id) => [{ id, level: 'l', result: 'win' }];
    const reply = await game.post('/next', { player: 'p', consent: true, outcomes: outcomes('before') });
    expect(reply.experiment?.arm).toBe(newPlayersOnly ? undefined : 'only');
    await game.post('/next', { player: 'p', outcomes: [...outcomes('before'), ...outcomes('after')] });
    await game.drained();
    expect((await game.all('/outcomes', { player: 'p' })).map(({ id, arm }) => [id, arm])).toEqual([
      ['before', undefined],
      ['after', newPlayersOnly ? undefined : 'only'],
    ]);
  },
);
