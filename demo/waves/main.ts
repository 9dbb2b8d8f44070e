import type { WaveState, Waves } from '../../lib/client/index.ts';
import { byId, catchFocus, enable, setText } from '../shared/dom.ts';
import { cachePage, openPage } from '../shared/page.ts';
import { isFinal } from '../shared/trouble.ts';
import { type Counts, DRONES, playWave, simulateWave } from './shooter.ts';
import { showHistory } from './view.ts';

const WAVES_PER_LEVEL = 5;

let waves: Waves | undefined;
/** The state before each wave, by the number of waves played. */
const history = new Map<number, WaveState>();
/** In this level so far. */
const level = { waves: 0, hits: 0 };
let logged: number | undefined;
let isPlaying = false;

const { client, sync } = openPage(async () => {
  if (!waves) {
    waves = await client.startWaves();
    const played = waves.state.waves;
    setText('message', played > 0 ? `Welcome back, after wave ${played}.` : '');
    show();
  }
  await client.flush();
  logged = waves.state.waves;
}, show);

function describeLog(played: number): string {
  if (sync.trouble) return '';
  if (logged === undefined) return 'Connecting…';
  if (logged !== played || played === 0)
    return `Waves adapt on this device, and are sent after every ${WAVES_PER_LEVEL}.`;
  return played === 1 ? 'Your wave is logged.' : `All ${played} waves are logged.`;
}

function show(): void {
  const isOver = isFinal(sync.trouble);
  for (const id of ['play', 'simulate', 'send']) enable(id, waves !== undefined && !isPlaying && !isOver);
  setText('connection', describeLog(waves?.state.waves ?? 0));
  if (waves) showHistory([...history.set(waves.state.waves, waves.state).values()]);
  catchFocus(byId(isOver ? 'reload' : 'play'));
}

function finish({ shots, hits }: Counts): void {
  level.waves++;
  level.hits += hits;
  const state = waves?.finish({
    accuracy: shots > 0 ? hits / shots : undefined,
    livesLost: 1 - hits / DRONES,
    enemiesPerWave: hits / DRONES,
    enemiesTotal: level.hits / (level.waves * DRONES),
  });
  setText(
    'message',
    `Wave ${state?.waves}: ${hits} of ${DRONES} drones, ${shots} ${shots === 1 ? 'shot' : 'shots'}.`,
  );
  if (level.waves < WAVES_PER_LEVEL) return;
  Object.assign(level, { waves: 0, hits: 0 });
  sync.run();
}

byId('play').onclick = async () => {
  isPlaying = true;
  show();
  try {
    finish(await playWave(byId('sky'), waves?.state.variables ?? {}));
  } finally {
    isPlaying = false;
    show();
  }
};
byId('simulate').onclick = () => {
  finish(simulateWave(byId<HTMLInputElement>('skill').valueAsNumber));
  show();
};
byId('send').onclick = sync.run;

cachePage();
