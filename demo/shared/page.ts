// What the games' pages have in common: a client, a notice of what is wrong, and a link to the console.
import { type Client, createClient, LevelmatchError } from '../../lib/client/index.ts';
import type { Connection } from './connection.ts';
import { byId, setText } from './dom.ts';
import { createSync, type Sync } from './sync.ts';
import { isFinal } from './trouble.ts';

declare const CONNECTION: Connection;

const OFFLINE = 'You are offline. Your results wait on this device.';
const NO_STORAGE = 'This browser lets the page save nothing, so a reload will start afresh.';

export interface Page<Data> {
  client: Client<Data>;
  sync: Sync;
}

/** `work` brings the game up to date with the service, and `show` draws it. Neither is called before this returns. */
export function openPage<Data>(work: () => Promise<void>, show: () => void): Page<Data> {
  let canSave = true;

  function showAll(): void {
    const { trouble } = sync;
    const isOffline = !navigator.onLine && (trouble?.remedy ?? 'retry') === 'retry';
    const text = isOffline ? OFFLINE : (trouble?.text ?? (canSave ? '' : NO_STORAGE));
    setText('trouble', text);
    byId('notice').hidden = text === '';
    byId('reload').hidden = trouble?.remedy !== 'reload';
    if (isFinal(trouble)) {
      client.close();
      byId('notice').scrollIntoView({ block: 'nearest' });
    }
    show();
  }

  const sync = createSync(work, showAll);
  const client = createClient<Data>({
    url: CONNECTION.url,
    game: CONNECTION.game,
    key: CONNECTION.publicKey,
    onPending: show,
    onError(error) {
      if (error instanceof LevelmatchError) return sync.fail(error);
      canSave = false;
      showAll();
    },
  });

  byId('reload').onclick = () => location.reload();
  addEventListener('online', sync.run);
  addEventListener('offline', showAll);
  // Another tab has played on.
  addEventListener('storage', show);
  // The focus moves from button to button, so a held key would press them all.
  addEventListener('keydown', (event) => event.repeat && event.key === 'Enter' && event.preventDefault());
  queueMicrotask(showAll);
  sync.run();
  return { client, sync };
}

/** Hidden without a player, since the console would then show somebody else. */
export function showConsoleLink(player: string | undefined): void {
  const link = byId<HTMLAnchorElement>('console');
  link.hidden = player === undefined;
  if (player !== undefined) link.href = `${CONNECTION.consoleUrl}&${new URLSearchParams({ player })}`;
}

/** Lets the page itself be reloaded offline, unless the browser blocks storage. */
export async function cachePage(): Promise<void> {
  try {
    await navigator.serviceWorker.register('/offline-worker.js');
    await (await caches.open('pages')).add(location.pathname);
  } catch (error) {
    console.warn('This page will not reload offline.', error);
  }
}
