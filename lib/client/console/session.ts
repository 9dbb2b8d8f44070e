import { RemoteGame } from '../../operator/remote-game.ts';
import { type CallService, createServiceCaller, type Refusal } from '../../operator/service-caller.ts';

export interface Session {
  key: string;
  /** The game that was open last. */
  game: string;
}

const STORAGE_KEY = 'levelmatch console';

/** Where storage is blocked, a session lasts until the page is left. */
export function saveSession(session: Session | undefined): void {
  try {
    if (session) sessionStorage.setItem(STORAGE_KEY, JSON.stringify(session));
    else sessionStorage.removeItem(STORAGE_KEY);
  } catch {}
}

export function savedSession(): Session | undefined {
  try {
    return JSON.parse(sessionStorage.getItem(STORAGE_KEY) ?? 'null') ?? undefined;
  } catch {
    return undefined;
  }
}

/** Relative to the page, so that it is right under a custom domain's base path. */
export const SERVICE_URL = new URL('.', location.href).href.replace(/\/$/, '');

export type Failure = Error & Partial<Refusal>;

/** A person is waiting, so by default a failure is shown at once. */
export function callerFor({ key, game }: Session, retries = 0): CallService {
  return createServiceCaller(
    { url: SERVICE_URL, key, game },
    { retries, explain: ({ detail, status }) => detail || `The service answered ${status}.` },
  );
}

export function connect(session: Session, retries?: number): RemoteGame {
  return new RemoteGame(callerFor(session, retries));
}
