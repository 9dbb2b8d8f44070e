import type { JSX } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import type { CallerView } from '../../service/games/key-routes.ts';
import { type Address, hrefOf } from './address.ts';
import { ExperimentPage } from './pages/experiment.tsx';
import { GamesPage } from './pages/games.tsx';
import { KeysPage } from './pages/keys.tsx';
import { LevelPage } from './pages/level.tsx';
import { LevelsPage } from './pages/levels.tsx';
import { OverviewPage } from './pages/overview.tsx';
import { PlayerPage } from './pages/player.tsx';
import { PlayersPage } from './pages/players.tsx';
import { RepairPage } from './pages/repair.tsx';
import { RoundsPage } from './pages/rounds.tsx';
import { SciencePage } from './pages/science.tsx';
import { SettingsPage } from './pages/settings.tsx';

type Page = () => JSX.Element;

const PAGES: { page: string; title: string; View: Page }[] = [
  { page: '', title: 'Overview', View: OverviewPage },
  { page: 'levels', title: 'Levels', View: LevelsPage },
  { page: 'science', title: 'Science', View: SciencePage },
  { page: 'players', title: 'Players', View: PlayersPage },
  { page: 'rounds', title: 'Rounds', View: RoundsPage },
  { page: 'experiment', title: 'Experiment', View: ExperimentPage },
  { page: 'settings', title: 'Settings', View: SettingsPage },
  { page: 'keys', title: 'Keys', View: KeysPage },
  { page: 'repair', title: 'Repair', View: RepairPage },
];

function pageAt(game: string, { page = '', player, level }: Address): (typeof PAGES)[number] {
  if (!game) return { page: 'games', title: 'Games', View: GamesPage };
  if (player) return { page: 'players', title: 'Player', View: PlayerPage };
  if (level) return { page: 'levels', title: 'Level', View: LevelPage };
  return PAGES.find((one) => one.page === page) ?? { page: '', title: 'Overview', View: OverviewPage };
}

interface ShellProps {
  game: string;
  address: Address;
  caller: CallerView | undefined;
  onRefresh(): void;
  onSignOut(): void;
  /** Shown in place of the page. */
  children: JSX.Element | false;
}

export function Shell({ game, address, caller, onRefresh, onSignOut, children }: ShellProps): JSX.Element {
  const { page, title, View } = pageAt(game, address);
  const subject = JSON.stringify([game, title, address.player, address.level]);
  const main = useRef<HTMLElement>(null);
  useEffect(() => {
    document.title = [title, game, 'levelmatch'].filter(Boolean).join(' · ');
    // As after following a link to another document.
    main.current?.focus({ preventScroll: true });
    scrollTo(0, 0);
  }, [subject]);
  return (
    <>
      <header>
        <h1>
          levelmatch <span>{game}</span>
        </h1>
        <div class="row">
          {caller && <span class="note">{caller.name ?? caller.role}</span>}
          {caller?.role === 'admin' && game && <a href={hrefOf({ page: 'games' })}>Games</a>}
          <button type="button" onClick={onRefresh}>
            Refresh
          </button>
          <button type="button" onClick={onSignOut}>
            Sign out
          </button>
        </div>
      </header>
      {game && (
        <nav aria-label="Pages">
          {PAGES.map((one) => (
            <a
              key={one.page}
              href={hrefOf({ game, page: one.page })}
              aria-current={one.page === page ? 'page' : undefined}
            >
              {one.title}
            </a>
          ))}
        </nav>
      )}
      <main ref={main} tabIndex={-1} aria-label={title}>
        {children || <View key={subject} />}
      </main>
    </>
  );
}
