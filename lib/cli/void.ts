import * as z from 'zod';
import { keyIdOf } from '../operator/pasted.ts';
import { RemoteGame } from '../operator/remote-game.ts';
import { restrict } from '../operator/restrictions.ts';
import { createServiceCaller, type ServiceOptions } from '../operator/service-caller.ts';
import { type Filter, type Span, toSpan, voidOutcomes } from '../operator/void-outcomes.ts';
import { describeVoid } from '../operator/wording.ts';

export interface VoidOptions extends ServiceOptions {
  sentBy?: string;
  player?: string[];
  guestsFrom?: string;
  guestsTo?: string;
  ban?: boolean;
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

function parseSpan(prefix: string, from: string | undefined, to: string | undefined): Span | undefined {
  return toSpan(
    parseTime(`${prefix}from`, from),
    parseTime(`${prefix}to`, to),
    `${prefix}from must be before ${prefix}to`,
  );
}

function parseFilter({ sentBy, player, from, to, guestsFrom, guestsTo }: VoidOptions): Filter | undefined {
  const filter = {
    sentBy: sentBy && keyIdOf(sentBy),
    players: player,
    ...parseSpan('--', from, to),
    guestsCreated: parseSpan('--guests-', guestsFrom, guestsTo),
  };
  return Object.values(filter).some((value) => value !== undefined) ? filter : undefined;
}

export async function voidCommand(options: VoidOptions): Promise<void> {
  const { exclude, undo = false, dryRun = false } = options;
  const filter = parseFilter(options);
  if (!filter && exclude === undefined)
    throw new Error('give --sent-by, --player, --guests-from, --guests-to, --from, --to or --exclude');
  const game = new RemoteGame(createServiceCaller(options));
  const sentences: string[] = [];
  const result: object = { dryRun, undo };

  if (exclude !== undefined) {
    const [reply] = dryRun ? [] : await restrict(game, undo ? 'include' : 'exclude', [exclude]);
    Object.assign(result, { excluded: !undo });
    sentences.push(`The player ${dryRun ? 'would move' : 'now moves'} ${undo ? 'levels' : 'no level'}.`);
    if (reply?.outcomes === 0) sentences.push('They have no outcomes yet; check the id.');
  }
  if (filter) {
    const drained = await game.waitForQueues(options.wait);
    const found = await voidOutcomes(game, filter, options);
    Object.assign(result, found, { players: found.players.length, playerIds: found.players, drained });
    sentences.push(describeVoid(found, options));

    if (!drained) sentences.push('Outcomes that were still queued were not looked at.');
    if (!dryRun && found.changed > 0) sentences.push('Run `levelmatch rebuild` to change the ratings.');
  }
  console.log(options.json ? JSON.stringify(result) : sentences.join(' '));
}
