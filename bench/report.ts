// Times a report on a synthetic four-arm experiment: tsx bench/report.ts [OUTCOMES] [recorded | replay]
// The outcomes are made in memory, so this leaves out the reading of a file.
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { StudyOutcome } from '../lib/analysis/report/source.ts';
import { analyseStudy } from '../lib/analysis/report/study.ts';
import { writeReport } from '../lib/analysis/report/write.ts';
import { createRandom } from '../lib/core/random.ts';

const size = Number(process.argv[2] ?? 1_000_000);
const isRecorded = process.argv[3] !== 'replay';
const BATCH = 2000;
const OUTCOMES_PER_PLAYER = 20;
const ACTIVE_PLAYERS = 5000;
const LEVELS = 500;
const ARMS = ['logistic', 'fixed', 'random', 'linear'];

function* outcomes(): Generator<StudyOutcome[]> {
  const random = createRandom(1);
  for (let start = 0; start < size; start += BATCH) {
    yield Array.from({ length: Math.min(BATCH, size - start) }, (_, offset) => {
      const row = start + offset;
      const player = Math.floor(row / OUTCOMES_PER_PLAYER + random() * ACTIVE_PLAYERS);
      const level = Math.floor(random() * LEVELS);
      const forecast = 0.4 + 0.6 * random();
      return {
        player: `player-${player}`,
        level: `level-${level}`,
        result: random() < forecast ? 'win' : 'loss',
        time: Date.UTC(2025, 0, 1) + row * 3000,
        seconds: Math.ceil(random() * 100),
        arm: ARMS[player % ARMS.length],
        segment: player % 3 === 0 ? 'casual' : 'hardcore',
        forecast: isRecorded ? forecast : undefined,
        ratingAfter: 1300 + 400 * random(),
        levelRating: 1000 + 2 * level + random(),
      };
    });
  }
}

const out = await mkdtemp(join(tmpdir(), 'levelmatch-report-'));
try {
  await writeReport(await analyseStudy({ outcomes: outcomes() }), out, { title: 'Benchmark' });
} finally {
  await rm(out, { recursive: true });
}
const { userCPUTime, systemCPUTime, maxRSS } = process.resourceUsage();
console.log(
  `${size} outcomes, ${isRecorded ? 'recorded' : 'replayed'}: ${((userCPUTime + systemCPUTime) / 1e6).toFixed(1)} s of CPU, ` +
    `${process.uptime().toFixed(1)} s in all, ${Math.round(maxRSS / 1024)} MB at most`,
);
