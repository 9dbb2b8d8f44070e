import { idSchema } from '../../core/input.ts';
import { badCell, isTrue, missingCell, readText } from '../table/cells.ts';
import { labelReader } from '../table/labels.ts';
import type { Notation, Place } from '../table/parse-table.ts';
import { reach } from '../table/paths.ts';
import { readTable } from '../table/read-table.ts';
import type { Cells, ReadOptions, TableSpec } from '../table/types.ts';
import { type Annotation, readAnnotations } from './annotations.ts';

const COLUMNS = {
  classification_id: [],
  user_name: [],
  workflow_id: [],
  workflow_version: [],
  created_at: [],
  gold_standard: [],
  metadata: [],
  annotations: [],
  subject_ids: ['subject id'],
  subject_data: [],
} as const;

type Column = keyof typeof COLUMNS;

const CLASSIFICATIONS: TableSpec<Column> = {
  columns: COLUMNS,
  required: ['classification_id', 'user_name', 'workflow_id', 'annotations'],
  // Exports from before 2016 name their subjects only in subject_data.
  oneOf: [['subject_ids'], ['subject_data']],
  ids: ['classification_id', 'subject_ids'],
  times: ['created_at'],
};

export interface Classification {
  place: Place;
  id: string;
  volunteer: string;
  workflow: string;
  version: string;
  subject: string;
  time: number | undefined;
  seconds: number | undefined;
  isGold: boolean;
  /** In the order in which they were made. */
  annotations: Annotation[];
}

/** Zooniverse's ids are whole numbers, which pandas may have saved as 12.0. */
export function readZooniverseId(column: string, cell: unknown): string {
  const text = readText(column, cell);
  if (text === undefined) throw missingCell(column);
  // A copy, since a slice would keep its whole chunk of the file alive.
  return Buffer.from(text.replace(/^(\d+)\.0+$/, '$1')).toString();
}

function readSubject(cells: Cells<Column>, { json }: Notation): string {
  if ('subject_ids' in cells) return readZooniverseId('subject_ids', cells.subject_ids);
  const subjects = Object.keys(Object(json('subject_data', cells.subject_data)));
  return readZooniverseId('subject_data', subjects.join(';') || undefined);
}

/** The volunteer's own clock gives these, so a time that runs backwards is dropped, and so is broken metadata. */
function secondsOf(metadata: unknown): number | undefined {
  const at = (key: string): number => Date.parse(String(reach(metadata, [key])));
  const seconds = (at('finished_at') - at('started_at')) / 1000;
  return seconds >= 0 ? seconds : undefined;
}

export function readClassifications(file: string, options: ReadOptions): AsyncGenerator<Classification[]> {
  const readVolunteer = labelReader('user_name', idSchema);
  return readTable(file, CLASSIFICATIONS, options, (cells, notation, place) => {
    const annotations = notation.json('annotations', cells.annotations);
    if (!Array.isArray(annotations)) throw badCell('annotations', cells.annotations, 'a JSON list of tasks');
    const volunteer = readVolunteer(cells.user_name);
    if (volunteer === undefined) throw missingCell('user_name');
    return {
      place,
      id: readZooniverseId('classification_id', cells.classification_id),
      volunteer,
      workflow: readZooniverseId('workflow_id', cells.workflow_id),
      version: String(cells.workflow_version ?? ''),
      subject: readSubject(cells, notation),
      time: notation.times.read('created_at', cells.created_at),
      seconds: secondsOf(cells.metadata),
      isGold: isTrue(cells.gold_standard),
      annotations: readAnnotations(annotations),
    };
  });
}
