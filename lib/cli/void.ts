import * as z from 'zod';
import { RemoteGame } from './repair/remote-game.ts';
import { type Filter, voidOutcomes } from './repair/void-outcomes.ts';
import { count } from './reporter.ts';
import { createServiceCaller, type ServiceOptions } from './service-caller.ts';

export interface VoidOptions extends ServiceOptions {
  sentBy?: string;
  player?: string;
  from?: string;
  to?: string;
  exclude?: string;
  undo?: boolean;
  dryRun?: boolean;
  wait: number;
  json?: boolean;
}

const timeSchema = z.union([
  z.iso.date(),
  z.iso.datetime({ offset: true }),
  z.iso.datetime({ offset: true, precision: -1 }),
]);

function parseTime(option: string, text: string | undefined): number | undefined {
  if (text === undefined) return undefined;
  if (timeSchema.safeParse(text).success) return Date.parse(text);
  throw new Error(
    `${option} must be a UTC day or a time with its zone, as in 2027-03-01 or 2027-03-01T14:30Z`,
  );
}

function parseFilter({ sentBy, player, from, to }: VoidOptions): Filter | undefined {
  const filter = {
    // The log holds a key's id, which is also the middle of the key.
    sentBy: sentBy?.replace(/^lm_([0-9a-f]+)_.*$/, '$1'),
    player,
    from: parseTime('--from', from),
    to: parseTime('--to', to),
  };
  if ((filter.from ?? -Infinity) >= (filter.to ?? Infinity)) throw new Error('--from must be before --to');
  return Object.values(filter).some((value) => value !== undefined) ? filter : undefined;
}

export async function voidCommand(options: VoidOptions): Promise<void> {
  const { exclude, undo = false, dryRun = false } = options;
  const filter = parseFilter(options);
  if (!filter && exclude === undefined)
    throw new Error('give --sent-by, --player, --from, --to or --exclude');
  const game = new RemoteGame(createServiceCaller(options));
  const sentences: string[] = [];
  const result: object = { dryRun, undo };

  if (exclude !== undefined) {
    const reply = dryRun
      ? undefined
      : await game.post<{ outcomes: number }>('/repair/exclude', { player: exclude, excluded: !undo });
    Object.assign(result, { excluded: !undo });
    sentences.push(`The player ${dryRun ? 'would move' : 'now moves'} ${undo ? 'levels' : 'no level'}.`);
    if (reply?.outcomes === 0) sentences.push('They have no outcomes yet; check the id.');
  }
  if (filter) {
    const drained = await game.waitForQueues(options.wait);
    const found = await voidOutcomes(game, filter, options);
    Object.assign(result, found, { drained });
    const verb = dryRun ? `Would ${undo ? 'restore' : 'void'}` : undo ? 'Restored' : 'Voided';
    sentences.push(
      `Matched ${count(found.matched, 'outcome')} of ${count(found.players, 'player')} on ${count(found.levels, 'level')}.`,
      `${verb} ${found.changed.toLocaleString('en')}.`,
    );
    if (!drained) sentences.push('Outcomes that were still queued were not looked at.');
    if (!dryRun && found.changed > 0) sentences.push('Run `levelmatch rebuild` to change the ratings.');
  }
  console.log(options.json ? JSON.stringify(result) : sentences.join(' '));
}
