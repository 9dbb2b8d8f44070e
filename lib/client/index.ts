import { BATCH, createOutbox, type Entry, type Receipt } from './outbox.ts';
import { createPendingRequests, type Send } from './pending-requests.ts';
import { createReasons } from './reasons.ts';
import { createSessions, type Session } from './sessions.ts';
import { openStorage } from './storage.ts';
import { backoff, createTransport, type LevelmatchError } from './transport.ts';
import type { Client, ClientOptions, Guest, Next, Outcome } from './types.ts';
import { forgetWaves, startWaves } from './waves.ts';

export { applyWave, type Observed, resumeWaves } from '../core/waves/rule.ts';
export type { Difficulty, WaveContext, WaveRules, WaveState } from '../core/waves/types.ts';
export { LevelmatchError } from './transport.ts';
export type * from './types.ts';

const asGuest = ({ player, recoveryCode }: Session): Guest => ({ player, recoveryCode });

/** A client for one player of one game. `Data` is the type of a level's `data`. */
export function createClient<Data = unknown>(options: ClientOptions): Client<Data> {
  const {
    onError = (error) => console.warn('levelmatch:', error),
    onRejected = (outcome, reason) => console.error('levelmatch rejected an outcome:', reason, outcome),
  } = options;
  const scope = JSON.stringify([options.url.replace(/\/+$/, ''), options.game, options.player]);
  const storage = openStorage(`levelmatch${scope}`, options.storage, onError);
  const post = createTransport(options);
  const outbox = createOutbox(storage, onRejected);
  const reasons = createReasons();
  const sessions = createSessions(options, storage, post, (reason) => {
    outbox.rejectAll(reason);
    requests.clear();
    forgetWaves(storage);
  });
  const send: Send = (path, body) =>
    sessions.use(({ player, token }) => post(path, token, { ...body, player }));
  const requests = createPendingRequests(storage, send, onError);
  const page = globalThis as Partial<EventTarget>;

  let queue: Promise<unknown> = Promise.resolve();
  let timer: ReturnType<typeof setTimeout> | undefined;
  let failures = 0;
  let retryAt = 0;
  let announced = 0;
  let willAnnounce = false;
  let closed = false;

  function pending(): number {
    return outbox.waiting().length;
  }

  function announce(): number {
    const before = announced;
    announced = pending();
    if (announced !== before) options.onPending?.(announced);
    return announced;
  }

  const unsent = (): number => announce() + requests.waiting().length;

  /** Counting reads the whole outbox, so a burst of reports is counted once. */
  function announceSoon(): void {
    if (willAnnounce) return;
    willAnnounce = true;
    queueMicrotask(() => {
      willAnnounce = false;
      announce();
    });
  }

  function sendIn(delay: number): void {
    clearTimeout(timer);
    timer = undefined;
    if (unsent() > 0 && !closed) timer = setTimeout(() => inTurn(drainAll).catch(onError), delay);
  }

  /** One task at a time, so that outcomes arrive in order. Whatever a task leaves is sent later. */
  function inTurn<Result>(task: () => Promise<Result>): Promise<Result> {
    const result = queue.then(task).then(
      (value) => {
        if (unsent() === 0) failures = retryAt = 0;
        sendIn(Math.max(0, retryAt - Date.now()));
        return value;
      },
      (error) => {
        const delay = backoff(++failures, error);
        retryAt = Date.now() + delay;
        sendIn(delay);
        throw error;
      },
    );
    queue = result.catch(() => {});
    return result;
  }

  async function deliver<Reply>(
    path: string,
    { player, token }: Session,
    batch: Entry[],
    rest?: object,
  ): Promise<Reply> {
    const outcomes = batch.map(({ outcome }) => ({ ...outcome, player }));
    const reply = await post<Reply & Receipt>(path, token, { ...rest, outcomes }).catch(
      (error: LevelmatchError) => {
        const taken = batch.filter(({ outcome }) => error.taken?.includes(outcome.id));
        outbox.settle(taken, player, { rejected: [] });
        throw error;
      },
    );
    outbox.settle(batch, player, reply);
    return reply;
  }

  async function drain(): Promise<void> {
    while (announce() > 0)
      await sessions.use((session) => deliver('/outcomes', session, outbox.waiting().slice(0, BATCH)));
  }

  async function drainAll(): Promise<void> {
    await drain();
    await requests.deliver();
  }

  function become(proof: object): Promise<Guest> {
    return inTurn(async () => {
      // What was played before there was any guest goes to the new one.
      if (sessions.exists()) await drainAll();
      const session = await sessions.adopt(proof);
      forgetWaves(storage);
      return asGuest(session);
    });
  }

  function report(outcome: Outcome): string {
    const id = outbox.add(reasons.explain(outcome));
    // A timer that is already set may be backing off.
    if (timer === undefined) sendIn(0);
    else announceSoon();
    return id;
  }

  /** An outcome is resent until it is confirmed, and is judged each time. */
  const judged = new Set<string>();
  function resume(): void {
    retryAt = 0;
    sendIn(0);
  }
  page.addEventListener?.('online', resume);
  // Later, so that no callback runs before the caller has the client.
  queueMicrotask(resume);

  return {
    report,
    pending,
    async next(outcome, ask) {
      if (outcome) outbox.add(reasons.explain(outcome));
      announce();
      return inTurn(async () => {
        if (pending() > BATCH) await drain();
        const reply = await sessions.use((session) => {
          const { player } = session;
          return deliver<Next<Data>>('/next', session, outbox.unconfirmed(player), { ...ask, player });
        });
        reasons.note(reply.levels);
        const { verdicts = [], ...rest } = reply;
        const unheard = verdicts.filter(({ id }) => !judged.has(id) && judged.add(id));
        return unheard.length > 0 ? { ...rest, verdicts: unheard } : rest;
      });
    },
    call: (method, path, body) => sessions.use(({ token }) => post(path, token, body, method)),
    flush: () => inTurn(drainAll),
    startWaves: (visit = {}) =>
      startWaves(storage, requests, visit, () =>
        inTurn(async () => {
          await requests.deliver();
          return send('/waves/start', visit);
        }),
      ),
    answer(survey) {
      requests.add('/surveys', survey);
      return inTurn(requests.deliver);
    },
    guest: () => inTurn(() => sessions.use(async (session) => asGuest(session))),
    recover: (recoveryCode) => become({ recoveryCode }),
    signIn: (idToken) => become({ idToken }),
    async link(idToken) {
      await inTurn(() =>
        sessions.use(({ token, recoveryCode }) => post('/guests/links', token, { idToken, recoveryCode })),
      );
    },
    close() {
      closed = true;
      clearTimeout(timer);
      page.removeEventListener?.('online', resume);
    },
  };
}
