// Throughput, one hot level and freshness, on a clock that counts CPU time and the delays.
import { setTimeout as sleep } from 'node:timers/promises';
import { PLAYERS } from '../support/population.ts';
import { multiples, percentile, printTable, type Suite, type Target } from '../support/results.ts';
import { Clock } from './clock.ts';
import { type Consumer, DELAYS, type Delays, NO_DELAYS } from './cloud.ts';
import { CONTENDER_HEADINGS, type Contender, compare } from './contenders.ts';

const BACKLOG = 400;
const HOT_LEVEL = 'level-0';
/** Writers that contend for one item can be faster when there are fewer, so the baseline gets the best of these. */
const BASELINE_CONCURRENCIES = [3, 6, 20];
const RAISED_CONCURRENCY = 20;
const LAG = { outcomes: 400, perSecond: 150 };
/** A full collection of this process, which holds the whole table, delays half a dozen plays. That must stay under 1%. */
const FRESHNESS = { plays: 2000, perSecond: 25 };
const WARM_UP_PLAYS = 200;

/** Starts `count` tasks at random times, whether or not the earlier ones have ended. */
async function arrive<Result>(
  count: number,
  perSecond: number,
  task: () => Promise<Result>,
): Promise<Result[]> {
  let due = 0;
  return Promise.all(
    Array.from({ length: count }, () => {
      due -= (1000 * Math.log(1 - Math.random())) / perSecond;
      return sleep(due).then(task);
    }),
  );
}

async function perConsumerSecond(contender: Contender, count: number, delays: Delays): Promise<number> {
  await contender.enqueue(contender.population.plays(count));
  const { consumerMs } = await contender.cloud.meter(delays, () =>
    contender.cloud.drain(contender.consumers),
  );
  return (1000 * count) / consumerMs;
}

/** From a backlog with one outcome for each player, until the level has had them all. */
async function hotLevelRate(contender: Contender, concurrency?: number): Promise<number> {
  const { population, consumers } = contender;
  const [first, ...others] = consumers;
  const concurrencies = others.length > 0 ? [concurrency ?? first.maxConcurrency] : BASELINE_CONCURRENCIES;
  const count = Math.ceil(population.players.length / concurrencies.length);
  let best = 0;
  for (const maxConcurrency of concurrencies) {
    await contender.enqueue(population.plays(count, HOT_LEVEL));
    const start = performance.now();
    await contender.cloud.meter(DELAYS, () =>
      contender.cloud.serve([{ ...first, maxConcurrency }, ...others]),
    );
    best = Math.max(best, (1000 * count) / (performance.now() - start));
  }
  return best;
}

/** The median time from the queue taking an outcome to the end of the invocation that rates its player. */
async function playerLag(contender: Contender, count: number, level?: string): Promise<number> {
  const [first, ...others] = contender.consumers;
  const lags: number[] = [];
  const handle: Consumer['handle'] = async (event, context) => {
    const reply = await first.handle(event, context);
    lags.push(...event.Records.map(({ attributes }) => Date.now() - Number(attributes.SentTimestamp)));
    return reply;
  };
  const send = (): Promise<void> => contender.enqueue(contender.population.plays(1, level));
  await contender.cloud.meter(DELAYS, () =>
    contender.cloud.serve([{ ...first, handle }, ...others], arrive(count, LAG.perSecond, send)),
  );
  return percentile(lags, 50);
}

async function timesToFreshLevel(contender: Contender, count: number): Promise<number[]> {
  const times: number[] = [];
  const play = async (): Promise<void> => {
    const start = performance.now();
    await contender.play({ fresh: true });
    times.push(performance.now() - start);
  };
  await contender.cloud.meter(DELAYS, () =>
    contender.cloud.serve(contender.consumers, arrive(count, FRESHNESS.perSecond, play)),
  );
  return times;
}

const ROWS = {
  asIs: 'Outcomes per second of consumer time, with no delays',
  delayed: 'The same, with the delays',
  hot: 'Outcomes per second on one level',
  hotRaised: `The same, with \`consumerConcurrency\` at ${RAISED_CONCURRENCY}`,
  spreadLag: "Players' lag over all levels, p50, ms",
  hotLag: "Players' lag on one level, p50, ms",
  p50: 'From an outcome to a level that reflects it, p50, ms',
  p99: 'The same, p99, ms',
};
type Figures = Record<keyof typeof ROWS, number>;

export const run: Suite = async (scale) => {
  const scaled = (count: number): number => Math.ceil(count * scale);
  const results = await compare(
    new Clock({ countsCpu: true }),
    scaled(PLAYERS),
    async (contender): Promise<Figures> => {
      // So that the API's code is as warm as the consumers'.
      for (let play = 0; play < scaled(WARM_UP_PLAYS); play++) await contender.play();
      await contender.cloud.drain(contender.consumers);
      const times = await timesToFreshLevel(contender, scaled(FRESHNESS.plays));
      const figures = {
        p50: percentile(times, 50),
        p99: percentile(times, 99),
        asIs: await perConsumerSecond(contender, scaled(BACKLOG), NO_DELAYS),
        delayed: await perConsumerSecond(contender, scaled(BACKLOG), DELAYS),
        spreadLag: await playerLag(contender, scaled(LAG.outcomes)),
        hotLag: await playerLag(contender, scaled(LAG.outcomes), HOT_LEVEL),
      };
      const hot = await hotLevelRate(contender);
      const isBaseline = contender.consumers.length === 1;
      return {
        ...figures,
        hot,
        hotRaised: isBaseline ? hot : await hotLevelRate(contender, RAISED_CONCURRENCY),
      };
    },
  );

  const row = (name: keyof Figures): number[] => results.map((figures) => figures[name]);
  printTable(
    'Speed of the service',
    ['Measure', ...CONTENDER_HEADINGS],
    Object.entries(ROWS).map(([name, heading]) => [heading, ...row(name as keyof Figures)]),
  );
  const atLeast = (measure: string, limit: number, values: Target['values']): Target => {
    return { measure, bound: 'at least', limit, unit: '×', values };
  };
  const sooner = (name: keyof Figures): Target['values'] => multiples(row(name).map((ms) => 1 / ms));
  return [
    atLeast('Outcomes per second of consumer time', 6.6, multiples(row('delayed'))),
    atLeast('Outcomes per second on one level', 7.8, multiples(row('hot'))),
    {
      measure: "Players' lag on one level, against their lag over all",
      bound: 'at most',
      limit: 1.1,
      unit: '×',
      values: results.slice(1).map(({ hotLag, spreadLag }) => hotLag / spreadLag) as Target['values'],
    },
    atLeast('Sooner to a fresh level, p50', 3, sooner('p50')),
    atLeast('Sooner to a fresh level, p99', 3, sooner('p99')),
  ];
};
