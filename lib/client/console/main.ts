import type { Overview } from '../../service/console/schema.ts';
import { showCalibration } from './calibration.ts';
import { byId, element, onSubmit, setText } from './dom.ts';
import { LevelTable } from './level-table.ts';
import { showHistograms, showPicks } from './ratings.ts';
import { ApiError, read, type Session, savedSession, saveSession, takeLink } from './session.ts';
import { type Status, showRetirement, showTiles } from './summary.ts';
import { readTrajectory, showNoTrajectory, showTrajectory } from './trajectory.ts';

const gameField = byId<HTMLInputElement>('game');
const keyField = byId<HTMLInputElement>('key');
const poolField = byId<HTMLSelectElement>('pool');
const playerField = byId<HTMLInputElement>('player-id');
const refreshButton = byId<HTMLButtonElement>('refresh');
const levelTable = new LevelTable();

let session: Session | undefined;
/** Counts loads, so that a slow reply never replaces a later one. */
let loads = 0;

function setSession(next: Session | undefined): void {
  session = next;
  saveSession(next);
  setText('game-name', next?.game ?? 'console');
  byId('sign-in').hidden = next !== undefined;
  byId('tools').hidden = byId('dashboard').hidden = next === undefined;
  if (next) keyField.value = '';
}

function report(error: unknown): void {
  if (error instanceof ApiError && [401, 403].includes(error.status)) setSession(undefined);
  if (!session) byId('sign-in').hidden = false;
  setText(
    'problem',
    error instanceof ApiError ? error.message : `Could not load: ${(error as Error).message}`,
  );
}

function showChoices({ levels, players, pool }: Overview): void {
  const pools = [...new Set([pool, ...levels.items.map((level) => level.pool)])].sort();
  poolField.replaceChildren(...pools.map((name) => element('option', { selected: name === pool }, name)));
  byId('pool-field').hidden = pools.length < 2;
  const busiest = players.items.toSorted((a, b) => b.wins + b.losses - (a.wins + a.losses));
  byId('player-ids').replaceChildren(...busiest.map(({ id }) => element('option', { value: id })));
  playerField.value ||= busiest[0]?.id ?? '';
}

async function loadPlayer(): Promise<void> {
  const id = playerField.value;
  if (!session || !id) return showNoTrajectory('Nobody has played yet.');
  const trajectory = await readTrajectory(session, id);
  if (playerField.value !== id) return;
  if (trajectory) showTrajectory(trajectory);
  else showNoTrajectory('No player has exactly this id.');
}

async function load(candidate = session): Promise<void> {
  if (!candidate) return;
  const turn = ++loads;
  refreshButton.disabled = true;
  try {
    const level = levelTable.missingId;
    const [overview, status] = await Promise.all([
      read<Overview>(candidate, '/overview', { pool: poolField.value, level }),
      read<Status>(candidate, '/status'),
    ]);
    if (turn !== loads) return;
    setText('problem', '');
    setSession(candidate);
    showChoices(overview);
    showTiles(overview, status);
    showHistograms(overview);
    showPicks(overview);
    showCalibration(overview);
    showRetirement(overview);
    levelTable.show(overview, level);
    await loadPlayer();
  } catch (error) {
    if (turn === loads) report(error);
  } finally {
    if (turn === loads) refreshButton.disabled = false;
  }
}

/** Forgets what was chosen in another game. */
function enter(candidate: Session, player = ''): void {
  poolField.replaceChildren();
  playerField.value = player;
  void load(candidate);
}

function start(): void {
  const { game, key, player } = takeLink();
  const saved = savedSession();
  gameField.value = game ?? saved?.game ?? '';
  if (game && key) enter({ game, key }, player);
  else if (saved && saved.game === gameField.value) enter(saved, player);
  else setSession(undefined);
}

onSubmit('sign-in', () => enter({ game: gameField.value.trim(), key: keyField.value.trim() }));
onSubmit('level-search', () => levelTable.missingId && load());
onSubmit('player-search', () => loadPlayer().catch(report));
poolField.addEventListener('change', () => load());
refreshButton.addEventListener('click', () => load());
byId('sign-out').addEventListener('click', () => {
  saveSession(undefined);
  location.reload();
});
addEventListener('hashchange', start);
start();
