import type { JSX } from 'preact';
import { useEffect, useMemo, useState } from 'preact/hooks';
import { tidyKey } from '../../operator/pasted.ts';
import type { CallerView } from '../../service/games/key-routes.ts';
import { go, useAddress } from './address.ts';
import { type Place, PlaceContext } from './context.ts';
import { SignIn } from './pages/sign-in.tsx';
import { Problem } from './parts/loading.tsx';
import { connect, type Failure, type Session, savedSession, saveSession } from './session.ts';
import { Shell } from './shell.tsx';

const ADMIN: CallerView = { role: 'admin', key: 'admin' };

/** Only the admin can be signed in to no game. */
async function identify(session: Session): Promise<CallerView> {
  if (session.game) return connect(session).get('/keys/current');
  await connect(session)
    .get('/v1/games', { limit: 1 })
    .catch((failure: Failure) => {
      if (failure.kind === 'migrating') return;
      if (failure.status === 401)
        failure.message = 'This is not the admin key. Any other key needs the name of its game.';
      throw failure;
    });
  return ADMIN;
}

/** Keeps the session. The address says where to be, so a link survives signing in. */
export function App(): JSX.Element {
  const address = useAddress();
  const [saved, setSaved] = useState(savedSession);
  const [known, setKnown] = useState<{ session: Session; caller?: CallerView; failure?: Failure }>();
  const [refusal, setRefusal] = useState<Failure>();
  const [generation, setGeneration] = useState(0);

  const keep = (session: Session | undefined): void => {
    saveSession(session);
    setSaved(session);
  };
  useEffect(() => {
    if (address.key) keep({ key: tidyKey(address.key), game: address.game ?? '' });
  }, [address]);

  const game = address.page === 'games' ? '' : (address.game ?? saved?.game ?? '');
  const session = useMemo(() => saved && { key: saved.key, game }, [saved, game]);
  const onFailure = (failure: Failure): void => {
    if (failure.status === 401) {
      keep(undefined);
      setRefusal(failure);
    } else if (failure.kind === 'no-such-game' && session)
      setKnown((before) => ({ ...before, session, failure }));
  };
  const current = known?.session === session ? known : undefined;
  useEffect(() => {
    if (!session || (current?.caller && !current.failure)) return;
    let isWanted = true;
    identify(session).then(
      (caller) => {
        if (!isWanted) return;
        saveSession(session);
        setKnown({ session, caller });
      },
      (failure: Failure) => {
        // A public key or a guest's token is valid, but cannot read.
        if (failure.status === 403)
          Object.assign(failure, {
            status: 401,
            message: 'This key cannot read the game. Use a read, operator or admin key.',
          });
        if (!isWanted) return;
        setKnown({ session, failure });
        onFailure(failure);
      },
    );
    return () => {
      isWanted = false;
    };
  }, [session, generation]);

  if (!session) {
    const signIn = (next: Session): void => {
      setRefusal(undefined);
      keep(next);
      if (next.game !== game) go({ game: next.game });
    };
    return <SignIn game={game} failure={refusal} onSignIn={signIn} />;
  }
  const refresh = (): void => setGeneration((count) => count + 1);
  const place: Place | undefined = current?.caller && {
    session,
    game: connect(session),
    caller: current.caller,
    address,
    generation,
    refresh,
    onFailure,
  };
  return (
    <PlaceContext.Provider value={place as Place}>
      <Shell
        game={game}
        address={address}
        caller={current?.caller}
        onRefresh={refresh}
        onSignOut={() => keep(undefined)}
      >
        {current?.failure ? (
          <Problem failure={current.failure} />
        ) : (
          !place && (
            <p class="note" role="status" aria-busy="true">
              Loading…
            </p>
          )
        )}
      </Shell>
    </PlaceContext.Provider>
  );
}
