import type { ComponentChildren, JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { usePlace } from '../context.ts';
import type { Failure } from '../session.ts';

const MIGRATION_POLL_MS = 500;

export interface Load<Data> {
  data?: Data | undefined;
  failure?: Failure | undefined;
  busy: boolean;
}

/** Reads `subject`, and again at each refresh. What was read of another subject is never shown, nor a slow reply for one. */
export function useLoad<Data>(read: () => Promise<Data>, ...subject: unknown[]): Load<Data> {
  const { session, generation, onFailure } = usePlace();
  const key = JSON.stringify([session.game, subject]);
  const [state, setState] = useState<Omit<Load<Data>, 'busy'> & { key?: string; generation?: number }>({});
  useEffect(() => {
    let isWanted = true;
    const attempt = (): Promise<unknown> =>
      read().then(
        (data) => isWanted && setState({ key, generation, data }),
        (failure: Failure) => {
          if (!isWanted) return;
          setState({ key, generation, failure });
          onFailure(failure);
          // Each request carries the migration on.
          if (failure.kind === 'migrating') setTimeout(() => isWanted && attempt(), MIGRATION_POLL_MS);
        },
      );
    void attempt();
    return () => {
      isWanted = false;
    };
  }, [key, generation]);
  return state.key === key ? { ...state, busy: state.generation !== generation } : { busy: true };
}

export function Problem({ failure }: { failure: Error | undefined }): JSX.Element | null {
  return failure ? (
    <p class="problem" role="alert">
      {failure.message}
    </p>
  ) : null;
}

/** Shows a load's data, or in its place that it is coming or why it is not. */
export function Loaded<Data>({
  load,
  children,
}: {
  load: Load<Data>;
  children: (data: Data) => ComponentChildren;
}): JSX.Element {
  const { data, failure, busy } = load;
  if (data !== undefined)
    return (
      <div class="loaded" aria-busy={busy}>
        {children(data)}
      </div>
    );
  return failure && !busy ? (
    <Problem failure={failure} />
  ) : (
    <p class="note" role="status" aria-busy="true">
      Loading…
    </p>
  );
}
