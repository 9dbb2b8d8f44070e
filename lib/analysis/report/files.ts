import { LOG } from '../log/columns.ts';
import { type LogOptions, readLog } from '../log.ts';
import { isMissing, missingCell, readBoolean, readText } from '../table/cells.ts';

import { readTable } from '../table/read-table.ts';
import type { ReadOptions, TableSpec } from '../table/types.ts';
import { RowWatch } from './row-watch.ts';
import type { DroppedRows, Enrolment, StudyOutcome, StudySource } from './source.ts';

const MAX_ARMS = 20;

const ENROLMENTS: TableSpec<Exclude<keyof Enrolment, 'firstSeenAt'>> = {
  columns: { player: ['player id'], arm: [], enrolledAt: [], segment: [], finished: [] },
  required: ['player'],
  ids: ['player'],
  times: ['enrolledAt'],
  list: 'enrolments',
};

function readEnrolments(watch: RowWatch<ReadOptions>): AsyncGenerator<Enrolment[]> {
  return readTable(watch.file, ENROLMENTS, watch.options, (cells, { times }, { line }) => {
    const player = readText('player', cells.player);
    if (player === undefined) throw missingCell('player');
    const enrolment = {
      player,
      arm: readText('arm', cells.arm),
      enrolledAt: times.read('enrolledAt', cells.enrolledAt),
      segment: readText('segment', cells.segment),
      finished: isMissing(cells.finished) ? undefined : readBoolean('finished', cells.finished),
    };
    watch.keep(line);
    return enrolment;
  });
}

async function* readOutcomes(watch: RowWatch<LogOptions>): AsyncGenerator<StudyOutcome[]> {
  for await (const rows of readLog(watch.file, {
    ...watch.options,
    onRepeat: watch.onDropped,
    missingIds: 'empty',
  })) {
    yield rows.map(
      ({
        place,
        outcome: { player, level, result, time, seconds, credit },
        arm,
        segment,
        skills,
        excluded,
      }) => {
        watch.keep(place.line);
        return { player, level, result, time, seconds, arm, segment, credit, skills, excluded };
      },
    );
  }
}

export interface StudyFiles {
  log: string;
  enrolments?: string | undefined;
  /** How many rows of the catalogue could not be read. */
  unreadableLevels: number;
}

/** The enrolments have their own columns, but write text and times as the log does. */
export function readStudyFiles(files: StudyFiles, options: LogOptions): StudySource {
  const { dates, times, start, encoding, onBadRow } = options;
  const log = new RowWatch(files.log, options);
  const enrolments =
    files.enrolments === undefined
      ? undefined
      : new RowWatch(files.enrolments, { dates, times, start, encoding, onBadRow });
  async function* dropped(): AsyncGenerator<DroppedRows[]> {
    yield* log.dropped(LOG, 'unreadable');
    if (enrolments) yield* enrolments.dropped(ENROLMENTS, 'unreadableEnrolment');
    yield [{ reason: 'unreadableLevel', rows: files.unreadableLevels }];
  }
  return {
    outcomes: readOutcomes(log),
    enrolments: enrolments && readEnrolments(enrolments),
    dropped: dropped(),
    maxArms: MAX_ARMS,
  };
}
