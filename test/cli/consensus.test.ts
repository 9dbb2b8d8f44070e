import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import Papa from 'papaparse';
import { describe, expect, it } from 'vitest';
import { fileOf, freshPath } from '../analysis/files.ts';
import { run } from './run.ts';

async function consensus(log, ...args) {
  const out = freshPath();
  const result = await run('consensus', fileOf(log), '--out', out, ...args);
  const read = (name) =>
    Papa.parse(readFileSync(join(out, name), 'utf8').trim(), { header: true, dynamicTyping: true }).data;
  return result.code === 0 ? { ...result, tasks: read('tasks.csv'), players: read('players.csv') } : result;
}

const csv = (...rows) => ['player,level,answer', ...rows].join('\n');

describe('consensus', () => {
  it('sides with two careful volunteers against three who always say sand', async () => {
    const truths = Array.from({ length: 60 }, (_, index) => ['sand', 'coral', 'rock'][index % 3]);
    const rows = truths.flatMap((truth, index) => [
      ...['a', 'b'].map((player) => `${player},t${index},${truth}`),
      ...['x', 'y', 'z'].map((player) => `${player},t${index},sand`),
    ]);
    const { tasks, players } = await consensus(csv(...rows));
    expect(tasks.map(({ answer }) => answer)).toEqual(truths);
    expect(tasks[1]).toMatchObject({ level: 't1', answers: 5, agreeing: 2, is_gold: false });
    expect(players[0].accuracy).toBeGreaterThan(0.9);
    expect(players[4]).toMatchObject({
      player: 'z',
      answers: 60,
      agreeing: 20,
      accuracy: expect.closeTo(0.35, 1),
    });
  });

  it('believes the one who gets the gold right', async () => {
    const golds = Array.from({ length: 20 }, (_, index) => [
      `g${index}`,
      ...(index % 2 ? ['yes', 'no'] : ['no', 'yes']),
    ]);
    const log = csv(
      ...golds.flatMap(([level, gold, other]) => [`a,${level},${other}`, `b,${level},${gold}`]),
      'a,t,no',
      'b,t,yes',
    );
    const catalogue = fileOf(
      ['level,gold', 't,', ...golds.map(([level, gold]) => `${level},${gold}`)].join('\n'),
    );
    const { tasks, players } = await consensus(log, '--levels', catalogue);
    expect(tasks[0]).toMatchObject({ level: 'g0', answer: 'no', confidence: 1, is_gold: true });
    expect(tasks.at(-1)).toMatchObject({ level: 't', answer: 'yes', is_gold: false });
    expect(players).toMatchObject([
      { gold_answers: 20, gold_right: 0 },
      { gold_answers: 20, gold_right: 20 },
    ]);
  });

  it('counts the earliest answer alone, and says what it passed over', async () => {
    const { tasks, stdout } = await consensus(
      [
        'player,level,result,answer,time,excluded',
        'a,t,done,rock,2024-01-02,',
        'a,t,done,sand,2024-01-01,',
        'a,t,done,rock,2024-01-03,',
        'b,t,done,rock,2024-01-01,true',
        'c,t,skip,,2024-01-01,',
      ].join('\n'),
    );
    expect(tasks).toMatchObject([{ answer: 'sand', answers: 1 }]);
    expect(stdout).toMatch(
      /1 row of excluded players.*1 row with no answer.*2 rows in which a player answered a task again/,
    );
  });

  it('is not certain of a lone answer, even where nobody says anything else', async () => {
    const { tasks } = await consensus(csv('a,t,sand'));
    expect(tasks[0].confidence).toBeLessThan(0.8);
  });

  it('reads answers that a game keeps in data', async () => {
    const row = { player: 'a', level: 't', result: 'done', data: { label: 'sand' } };
    expect((await consensus(JSON.stringify(row), '--column', 'answer=data.label')).tasks).toMatchObject([
      { answer: 'sand' },
    ]);
    expect((await consensus(JSON.stringify(row))).stderr.join()).toMatch(/no answers.*--column answer=/);
  });

  it('warns of labels that look like slips', async () => {
    const { stderr } = await consensus(csv('a,t,sand', 'b,t,Sand'), '--levels', fileOf('level,gold\nt,snad'));
    expect(stderr).toEqual([
      'warning: "sand" and "Sand" count as different labels',
      'warning: nobody gave the gold answer "snad"',
    ]);
  });

  it('takes 200 labels and refuses 201', async () => {
    const rows = Array.from({ length: 201 }, (_, index) => `a,t${index},label${index}`);
    expect((await consensus(csv(...rows.slice(1)))).tasks.at(-1)).toMatchObject({ answer: 'label200' });
    expect((await consensus(csv(...rows))).stderr.join()).toMatch(/more than 200 different answers/);
  });
});
