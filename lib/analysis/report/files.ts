import { type LogOptions, readLog } from '../log.ts';
import { isMissing, missingCell, readBoolean, readText } from '../table/cells.ts';
import { readTable } from '../table/read-table.ts';
import type { ReadOptions, TableSpec } from '../table/types.ts';
import type { Enrolment, StudyOutcome } from './source.ts';

const ENROLMENTS: TableSpec<Exclude<keyof Enrolment, 'firstSeenAt'>> = {
  columns: { player: ['player id'], arm: [], enrolledAt: [], segment: [], finished: [] },
  required: ['player'],
  times: ['enrolledAt'],
  list: 'enrolments',
};

export function readEnrolments(file: string, options: ReadOptions): AsyncGenerator<Enrolment[]> {
  return readTable(file, ENROLMENTS, options, (cells, { times }) => {
    const player = readText('player', cells.player);
    if (player === undefined) throw missingCell('player');
    return {
      player,
      arm: readText('arm', cells.arm),
      enrolledAt: times.read('enrolledAt', cells.enrolledAt),
      segment: readText('segment', cells.segment),
      finished: isMissing(cells.finished) ? undefined : readBoolean('finished', cells.finished),
    };
  });
}

export async function* readStudyLog(file: string, options: LogOptions): AsyncGenerator<StudyOutcome[]> {
  for await (const rows of readLog(file, { ...options, missingIds: 'empty' })) {
    yield rows.map(({ outcome: { player, level, result, time, seconds, credit }, arm, segment, skills }) => ({
      player,
      level,
      result,
      time,
      seconds,
      arm,
      segment,
      credit,
      skills,
    }));
  }
}
