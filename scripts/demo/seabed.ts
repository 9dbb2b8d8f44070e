// The back end of the labelling game. It holds the server key, plays the crowd, and tells a visitor what the
// service keeps from guests: which pictures were gold, what the others said, and how far they are believed.
import { greatest, shuffler } from 'd3-array';
import { choosePatches, drawPicture, LABELS } from '../../demo/seabed/pictures.ts';
import type { Review, Standing } from '../../demo/seabed/replies.ts';
import type { AnswerView } from '../../lib/core/engine/views.ts';
import { createRandom, hashText } from '../../lib/core/random.ts';
import type { LevelView, PlayerView } from '../../lib/index.ts';
import type { Runtime } from '../../lib/local/runtime.ts';
import { createRequest } from './game.ts';
import { hostPage } from './host.ts';
import type { PageServer } from './pages.ts';
import { answerOf, generateTasks, generateVolunteers, type Task, type Volunteer } from './volunteers.ts';

const POOL = 'seabed';
const GOLD = 20;
/** The crowd has met this much gold before the first visitor comes, so that its votes differ in weight. */
const GOLD_MET = 10;

const crowd = generateVolunteers(9);
/** Gold and tasks look alike, in their ids and in their pictures. */
export const pictures = shuffler(createRandom(1))(generateTasks('picture', 100)).map((task, index) => ({
  ...task,
  clarity: createRandom(hashText(task.id))(),
  isGold: index < GOLD,
}));

interface Logged {
  level: string;
  sequence: number;
  verdict?: 'win' | 'loss';
  weight?: number;
}

const outcomeOf = (volunteer: Volunteer, task: Task): object => ({
  id: task.id,
  player: volunteer.id,
  level: task.id,
  result: 'done',
  answer: answerOf(volunteer, task),
});

export async function hostSeabed(runtime: Runtime, pages: PageServer): ReturnType<typeof hostPage> {
  // No more answers than the crowd can give, so that every task ends.
  const consensus = { labels: LABELS, maxAnswers: crowd.length };
  const hosted = await hostPage(runtime, pages, 'seabed', { pools: { [POOL]: { consensus } } });
  const request = createRequest(hosted.gameUrl, await hosted.createKey('server'));
  const get = <Reply>(path: string, query = {}): Promise<Reply> =>
    request('GET', `${path}?${new URLSearchParams(query)}`);
  /** The game is small enough for one page of anything. */
  const list = async <Item>(path: string, query = {}): Promise<Item[]> =>
    (await get<{ items: Item[] }>(path, query)).items;

  const levels = pictures.map(({ id, truth, clarity, isGold }) => {
    const image = `/seabed/${id}.svg`;
    pages.serve(`GET ${image}`, 'image/svg+xml', () => {
      const random = createRandom(hashText(image));
      return drawPicture(random, choosePatches(random, truth, clarity));
    });
    return { id, pool: POOL, data: { image }, gold: isGold ? truth : undefined };
  });
  await request('POST', '/levels', { levels });
  const outcomes = crowd.flatMap((volunteer) =>
    pictures.slice(0, GOLD_MET).map((gold) => outcomeOf(volunteer, gold)),
  );
  await request('POST', '/outcomes', { outcomes });

  /** The crowd answers one at a time, until the service has heard enough. */
  async function settle(task: Task): Promise<LevelView> {
    const waiting = shuffler(createRandom(hashText(task.id)))([...crowd]);
    for (;;) {
      const level = await get<LevelView>('/levels', { id: task.id });
      const volunteer = waiting.pop();
      if (level.retired || !volunteer) return level;
      await request('POST', '/outcomes', { outcomes: [outcomeOf(volunteer, task)] });
      await runtime.drained();
    }
  }

  async function review(player: string, level: string): Promise<Review | undefined> {
    await runtime.drained();
    const picture = pictures.find(({ id }) => id === level);
    const log = await list<Logged>('/outcomes', { player });
    // Nothing is told of a picture before it has been answered.
    if (!picture || !log.some((outcome) => outcome.level === level)) return undefined;
    if (picture.isGold) return { gold: picture.truth, answers: [] };
    const { consensus } = await settle(picture);
    const answers = (await list<AnswerView>('/answers', { level })).sort((a, b) => a.position - b.position);
    return {
      consensus,
      answers: answers.map(({ player: id, answer, weight = 0 }) => {
        const kind = crowd.find((volunteer) => volunteer.id === id)?.kind;
        return { who: kind ? `${id} (${kind})` : 'another visitor', isOwn: id === player, answer, weight };
      }),
    };
  }

  async function standing(player: string): Promise<Standing> {
    const [log, players, levels] = await Promise.all([
      list<Logged>('/outcomes', { player }),
      list<PlayerView>('/players'),
      list<LevelView>('/levels'),
    ]);
    const own = players.find(({ id }) => id === player);
    const verdicts = log.flatMap(({ verdict }) => verdict ?? []);
    const votes = log.filter(({ weight }) => weight !== undefined);
    return {
      volunteer: own && {
        rating: own.rating,
        rank: 1 + players.filter(({ rating }) => rating > own.rating).length,
        of: players.length,
        weight: greatest(votes, ({ sequence }) => sequence)?.weight,
      },
      gold: { right: verdicts.filter((verdict) => verdict === 'win').length, of: verdicts.length },
      tasks: { settled: levels.filter(({ retired }) => retired).length, of: pictures.length - GOLD },
    };
  }

  pages.serve('POST /seabed/review', 'application/json', async (query) =>
    JSON.stringify(await review(query.get('player') ?? '', query.get('level') ?? '')),
  );
  pages.serve('GET /seabed/standing', 'application/json', async (query) =>
    JSON.stringify(await standing(query.get('player') ?? '')),
  );
  return hosted;
}
