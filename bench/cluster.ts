// npx tsx bench/cluster.ts [PLAYERS] [PLAYERS_AGAINST_PEER], after npm run build. A size of 0 skips its part.
import { execFileSync } from 'node:child_process';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { range } from 'd3-array';
import { dbscan, NOISE } from '../lib/analysis/cluster/dbscan.ts';
import { suggestRadius } from '../lib/analysis/cluster/radius.ts';
import type { SpaceOf } from '../lib/analysis/cluster/space.ts';
import { StyleSpace } from '../lib/analysis/cluster/style-space.ts';
import { writeCsv } from '../lib/analysis/table/write-csv.ts';
import { generateProfiles, profileRows, TREES } from '../test/support/profiles.ts';

const [players = 100_000, playersAgainstPeer = 10_000] = process.argv.slice(2).map(Number);
const MIN_SIZE = 4;
const CLEAR = { styles: 5, tiers: [0.2, 0.5, 0.8], tries: 100, strays: 0.02, seed: 0.1 };
/** One cloud with no gaps, where an index can rule out least. */
const SHAPELESS = { styles: 1, tiers: [], tries: 20, strays: 0, seed: 0.2 };
const PRINT_USAGE = `data:text/javascript,process.on('exit',()=>console.log(JSON.stringify(process.resourceUsage())))`;

function timed<Result>(work: () => Result): [Result, number] {
  const before = process.cpuUsage();
  const result = work();
  const { user, system } = process.cpuUsage(before);
  return [result, (user + system) / 1e6];
}

/** The style stage alone, since the peer has no other. */
function raceThePeer(): void {
  const { DBSCAN } = createRequire(import.meta.url)('density-clustering');
  const profiles = generateProfiles({ ...CLEAR, players: playersAgainstPeer });
  const everyone = range(playersAgainstPeer);
  const spaceOf: SpaceOf = (rows) => new StyleSpace(profiles, rows);
  const { radius } = suggestRadius(spaceOf, [everyone], MIN_SIZE);
  const { points, width } = spaceOf(everyone);
  const vectors = everyone.map((row) => [...points.subarray(row * width, (row + 1) * width)]);

  const [labels, ours] = timed(() => dbscan(spaceOf, everyone, radius, MIN_SIZE));
  const [clusters, theirs] = timed((): number[][] => new DBSCAN().run(vectors, radius, MIN_SIZE));
  const peerLabels = new Int32Array(everyone.length).fill(NOISE);
  for (const [label, members] of clusters.entries()) for (const row of members) peerLabels[row] = label;
  const differing = everyone.filter((row) => labels[row] !== peerLabels[row]).length;
  console.log(
    `${playersAgainstPeer} profiles by style: ${ours.toFixed(2)} s of CPU against density-clustering's ` +
      `${theirs.toFixed(2)} s (${(theirs / ours).toFixed(0)} times); ${differing} labels differ`,
  );
}

async function runTheCommand(folder: string): Promise<void> {
  const [file, settings] = [join(folder, 'profiles.csv'), join(folder, 'settings.json')];
  await writeFile(settings, JSON.stringify({ componentTrees: TREES }));
  for (const [name, population] of Object.entries({ clear: CLEAR, shapeless: SHAPELESS })) {
    const rows = profileRows(generateProfiles({ ...population, players }));
    await writeCsv(file, ['player', 'component', 'tries', 'successes'], rows);
    const command = [
      'dist/bin/levelmatch.js',
      'cluster',
      file,
      '--settings',
      settings,
      '--out',
      folder,
      '--json',
    ];
    const output = execFileSync(process.execPath, ['--import', PRINT_USAGE, ...command], {
      encoding: 'utf8',
    });
    const [result, usage] = output
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    const seconds = (usage.userCPUTime + usage.systemCPUTime) / 1e6;
    console.log(
      `${players} ${name} profiles: ${seconds.toFixed(1)} s of CPU, ${Math.round(usage.maxRSS / 1024)} MB; ` +
        `style ${JSON.stringify(result.style)}, skill ${JSON.stringify(result.skill)}`,
    );
  }
}

if (playersAgainstPeer > 0) raceThePeer();
if (players > 0) {
  const folder = await mkdtemp(join(tmpdir(), 'levelmatch-cluster-'));
  await runTheCommand(folder).finally(() => rm(folder, { recursive: true }));
}
