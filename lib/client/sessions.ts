import type { JsonStorage } from './storage.ts';
import { isProblem, type LevelmatchError, type Post } from './transport.ts';
import type { ClientOptions, Guest } from './types.ts';

const NAME = 'guest';

export interface Session extends Guest {
  token: string;
}

export interface Sessions {
  /** Runs `work` with a token, and again with a new one if that has expired. */
  use<Result>(work: (session: Session) => Promise<Result>): Promise<Result>;
  exists(): boolean;
  /** Becomes the guest that a recovery code or an ID token proves. */
  adopt(proof: object): Promise<Session>;
}

interface Locks {
  request<Result>(name: string, work: () => Promise<Result>): Promise<Result>;
}

/** `onBarred` is called when the service will take nothing more from this player, who is erased or banned. */
export function createSessions(
  { key, player }: ClientOptions,
  storage: JsonStorage,
  post: Post,
  onBarred: (reason: string) => void,
): Sessions {
  const stored = (): Session | undefined =>
    player === undefined ? storage.get(NAME) : { player, token: key, recoveryCode: '' };
  const save = (session: Session): Session => {
    storage.set(NAME, session);
    return session;
  };

  /** Tabs that open together must end up as one guest, so the first to be stored wins. */
  async function create(): Promise<Session> {
    const created = stored() ?? (await post<Session>('/guests', key, {}));
    const keep = async (): Promise<Session> => stored() ?? save(created);
    const locks = (globalThis as { navigator?: { locks?: Locks } }).navigator?.locks;
    // A sandboxed frame is refused locks.
    return locks ? locks.request('levelmatch', keep).catch(keep) : keep();
  }

  async function renew({ recoveryCode }: Session): Promise<Session> {
    let renewed: Session | undefined;
    try {
      renewed = await post<Session>('/guests/tokens', key, { recoveryCode });
    } catch (error) {
      if (!isProblem(error, 'unknown-recovery-code')) throw error;
    }
    // Another tab may have become someone else meanwhile.
    if (stored()?.recoveryCode === recoveryCode) storage.set(NAME, renewed);
    return stored() ?? create();
  }

  return {
    exists: () => stored() !== undefined,
    adopt: async (proof) => save(await post('/guests/tokens', key, proof)),
    async use(work) {
      const session = stored() ?? (await create());
      try {
        // The service decides when a token has expired, since the device's clock may be wrong.
        return await work(session).catch(async (error) => {
          if (player !== undefined || (error as LevelmatchError).status !== 401) throw error;
          return work(await renew(session));
        });
      } catch (error) {
        const isErased = isProblem(error, 'erased');
        if ((isErased || isProblem(error, 'banned')) && stored()?.player === session.player) {
          // A banned guest is kept, or the next call would come back as a new one.
          if (isErased) storage.set(NAME);
          onBarred(error.message);
        }
        throw error;
      }
    },
  };
}
