import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readAll, readCatalogueFile } from './files.ts';

const LEVELS = [
  { id: 'a', rating: 0, deviation: 80.5, skills: ['x', 'y'], pool: 'p', retireAfter: 20, revision: 2 },
  { id: 'b', revision: 'v2', active: false, data: { size: 3 } },
];

test.each([
  [
    'CSV',
    `Level;Rating;Deviation;Skills;Pool;Retire after;Revision;Active;Data;Plays
a;0;80,5;"x;y";p;20;2;;;7\nb;;;;;;v2;FALSE;"{""size"":3}";9\n`,
  ],
  ['JSON Lines', LEVELS.map((level) => JSON.stringify(level)).join('\n')],
  ['a request body', JSON.stringify({ levels: LEVELS })],
  ['an indented request body', JSON.stringify({ levels: LEVELS }, null, 2)],
  ['a list', JSON.stringify(LEVELS)],
  ['a list of one column', 'id\na\nb', [{ id: 'a' }, { id: 'b' }]],
  ['a deviation past our largest', 'id,deviation\na,500', [{ id: 'a', deviation: 350 }]],
  ['a Markdown block', '```csv\nid,pool\na,Main\n```\n', [{ id: 'a', pool: 'main' }]],
  [
    'joined files',
    'Levels\nid,pool\na,p\nLevels\n\uFEFF"Pool",ID\nq,b\n',
    [
      { id: 'a', pool: 'p' },
      { id: 'b', pool: 'q' },
    ],
  ],
  [
    'gold',
    'level,gold\na,sand\nb,\nc,NA\nd,N/A',
    [{ id: 'a', gold: 'sand' }, { id: 'b' }, { id: 'c' }, { id: 'd', gold: 'N/A' }],
  ],
  [
    'gold in JSON',
    '[{"id":"a","gold":0},{"id":"b","gold":null}]',
    [
      { id: 'a', gold: '0' },
      { id: 'b', gold: null },
    ],
  ],
  ['another name for the limit', 'id,retire limit\na,5', [{ id: 'a', retireAfter: 5 }]],
  ['columns of its own', 'id,date,kills,tool,ratio,retired,skill\na,1,2,3,4,5,1200', [{ id: 'a' }]],
  [
    'a thousands mark',
    'id,rating,deviation\na,1.500,\nb,950,"80,5"',
    [
      { id: 'a', rating: 1500 },
      { id: 'b', rating: 950, deviation: 80.5 },
    ],
  ],
  [
    'a long integer',
    '{"id":76561197960287931,"data":[76561197960287931]}',
    [{ id: '76561197960287931', data: ['76561197960287931'] }],
  ],
  ['a lifted limit', '{"id":"a","retireAfter":null}', [{ id: 'a', retireAfter: null }]],
])('%s', async (_name, text, expected = LEVELS) => {
  const { rows, bad } = await readAll(readCatalogueFile, text);
  expect(bad).toEqual([]);
  expect(rows.map(({ edit }) => edit)).toStrictEqual(expected);
});

test('a rating of 1.500 is not taken for 1.5', async () => {
  await expect(readAll(readCatalogueFile, 'id,rating\na,950\nb,1.500')).rejects.toThrow(/line 3.*--decimal/);
});

test.each([
  ['retired after', 'retireAfter'],
  ['Retirement count', 'retireAfter'],
  ['raitng', 'rating'],
  ['initial_rating', 'rating'],
  ['skils', 'skills'],
  ['devation', 'deviation'],
  ['pool name', 'pool'],
  ['ground truth', 'gold'],
])('a column named %s stops the run until the user says what it is', async (name, meant) => {
  const text = `id,${name}\na,5`;
  await expect(readAll(readCatalogueFile, text)).rejects.toThrow(`--column ${meant}="${name}"`);
  expect((await readAll(readCatalogueFile, text, { column: { [meant]: name } })).rows[0].edit).toHaveProperty(
    meant,
  );
  expect((await readAll(readCatalogueFile, text, { column: { [meant]: '' } })).rows[0].edit).toEqual({
    id: 'a',
  });
});

test('bad rows name their field', async () => {
  const { bad } = await readAll(
    readCatalogueFile,
    'id,rating,pool,active\na,hard\nb,,No Slug\nc,,,maybe\n,1\nTotal,9\n',
  );
  expect(bad.map((text) => text.split(': ', 2).join(' '))).toEqual([
    '2 rating',
    '3 pool',
    '4 active',
    '5 id',
    '6 id',
  ]);
});

const data = process.env.LEVELMATCH_DATA;
test.skipIf(!data)('the Lichess puzzles load (needs LEVELMATCH_DATA)', async () => {
  const { rows, bad } = await readAll(readCatalogueFile, readFileSync(join(data, 'lichess-puzzles.csv')));
  expect([rows.length, bad]).toEqual([5000, []]);
});
