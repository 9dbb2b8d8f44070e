import { DEFAULT_DATA_FOLDER, findServe } from '../local/address.ts';
import { RemoteGame } from '../operator/remote-game.ts';
import { createServiceCaller, type ServiceOptions } from '../operator/service-caller.ts';

const GAMES_NAMED = 10;

type Given = Partial<ServiceOptions> & { data?: string };

/** The address and key that were given, or those of a `serve` that is running here. Its key is sent nowhere else. */
export async function findService({
  url,
  key,
  data = DEFAULT_DATA_FOLDER,
}: Given): Promise<Omit<ServiceOptions, 'game'>> {
  const local = url && key ? undefined : await findServe(data);
  const address = url ?? local?.url;
  if (!address)
    throw new Error('give --url or set LEVELMATCH_URL, or start `levelmatch serve` in this folder');
  const credential = key ?? (address.replace(/\/$/, '') === local?.url ? local.key : undefined);
  if (credential === undefined) throw new Error('give --key or set LEVELMATCH_KEY');
  return { url: address, key: credential };
}

/** The same with the game, which the admin need not name while there is only one. */
export async function findGame(given: Given): Promise<ServiceOptions> {
  const service = await findService(given);
  if (given.game !== undefined) return { ...service, game: given.game };
  const advice = 'give --game or set LEVELMATCH_GAME';
  const { items, more } = await new RemoteGame(createServiceCaller({ ...service, game: '' }))
    .list<{ name: string }>('/v1/games', {}, GAMES_NAMED)
    .catch((error) =>
      Promise.reject(error.status === 401 ? new Error(`${advice}, or check the admin key`) : error),
    );
  const [first, ...others] = items.map(({ name }) => name);
  if (!first) throw new Error('there is no game yet; make one with `levelmatch games create NAME`');
  if (others.length > 0)
    throw new Error(`${advice}; the games are ${[first, ...others].join(', ')}${more ? ' and more' : ''}`);
  return { ...service, game: first };
}

/** For a command that can also read a file, and so heeds the environment only once it knows that it needs a service. */
export function findGameInEnvironment(given: Given): Promise<ServiceOptions> {
  return findGame({ url: process.env.LEVELMATCH_URL, game: process.env.LEVELMATCH_GAME, ...given });
}
