// What a stage with no requests and no data costs a month. Usage: tsx bench/idle-cost.ts [TEMPLATE.json]
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import type { Template } from '../lib/local/template/resolve.ts';
import { MICRODOLLARS, MONTHLY_PRICES, REQUEST_PRICES } from './prices.ts';

export interface CostLine {
  item: string;
  count: number;
  dollars: number;
}

const LIMIT_DOLLARS = 5;
const SECONDS_A_MONTH = 730 * 3600;
/** Lambda keeps five long polls of 20 seconds open on each queue, and an empty receive is billed. */
const RECEIVES_A_MONTH = (5 * SECONDS_A_MONTH) / 20;

/** Billed by use or not at all. Any other type must be priced below, so that none is overlooked. */
const FREE_WHEN_IDLE =
  /^AWS::(ApiGatewayV2::|IAM::|SNS::|SQS::|CDK::|S3::Bucket|Events::Rule|Scheduler::|Glue::(Database|Table)|Athena::|DynamoDB::Table|Logs::LogGroup|Lambda::(Function|Permission|EventInvokeConfig))/;
const PRICED =
  /^AWS::(SecretsManager::Secret|CloudWatch::(Alarm|Dashboard)|Lambda::EventSourceMapping|Logs::MetricFilter)$/;

interface Transformation {
  MetricNamespace: unknown;
  MetricName: string;
  DefaultValue?: number;
}

/** A Metrics Insights query counts as one metric, though while idle it matches none. */
const readsMetric = ({ Expression }: { Expression?: unknown }): boolean =>
  Expression === undefined || JSON.stringify(Expression).includes('SELECT ');

/** `busyMetrics` is what custom metrics add at most, in a month when each gets a value every hour. */
export function idleCost({ Resources }: Template): { lines: CostLine[]; total: number; busyMetrics: number } {
  const unknown = Object.values(Resources).find(
    ({ Type }) => !FREE_WHEN_IDLE.test(Type) && !PRICED.test(Type),
  );
  if (unknown) throw new Error(`No idle price is known for ${unknown.Type}`);
  const all = (type: string): Record<string, unknown>[] =>
    Object.values(Resources).flatMap(({ Type, Properties = {} }) =>
      Type === `AWS::${type}` ? [Properties] : [],
    );
  const line = (item: string, count: number, each: number): CostLine => ({
    item,
    count,
    dollars: count * each,
  });

  const alarmMetrics = all('CloudWatch::Alarm').flatMap(({ Metrics }) =>
    Metrics ? (Metrics as { Expression?: unknown }[]).filter(readsMetric) : [{}],
  );
  const polled = all('Lambda::EventSourceMapping').map(({ EventSourceArn }) => {
    const [queue] = (EventSourceArn as { 'Fn::GetAtt': [string] })['Fn::GetAtt'];
    return Boolean(Resources[queue]?.Properties?.FifoQueue);
  });
  const polling = (price: number): number => (RECEIVES_A_MONTH * price) / MICRODOLLARS;
  const filters = all('Logs::MetricFilter').flatMap(
    (filter) => filter.MetricTransformations as Transformation[],
  );
  const countMetrics = (some: Transformation[]): number =>
    new Set(some.map(({ MetricNamespace, MetricName }) => JSON.stringify([MetricNamespace, MetricName])))
      .size;
  const steady = countMetrics(filters.filter(({ DefaultValue }) => DefaultValue !== undefined));
  const silent = countMetrics(filters) - steady;

  const lines = [
    line('Dashboards', all('CloudWatch::Dashboard').length, MONTHLY_PRICES.dashboard),
    line('Metrics read by alarms', alarmMetrics.length, MONTHLY_PRICES.alarmMetric),
    line('Secrets', all('SecretsManager::Secret').length, MONTHLY_PRICES.secret),
    line('Polled FIFO queues', polled.filter(Boolean).length, polling(REQUEST_PRICES.fifoRequest)),
    line(
      'Polled standard queues',
      polled.filter((fifo) => !fifo).length,
      polling(REQUEST_PRICES.standardRequest),
    ),
    line('Custom metrics with a default value', steady, MONTHLY_PRICES.customMetric),
    line('Custom metrics, silent while idle', silent, 0),
  ];
  const total = lines.reduce((sum, { dollars }) => sum + dollars, 0);
  return { lines, total, busyMetrics: silent * MONTHLY_PRICES.customMetric };
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const file = process.argv[2] ?? new URL('../dist/template.json', import.meta.url);
  const { lines, total, busyMetrics } = idleCost(JSON.parse(readFileSync(file, 'utf8')));
  console.table(lines.map((line) => ({ ...line, dollars: line.dollars.toFixed(2) })));
  console.log(
    `Idle: $${total.toFixed(2)} a month. In use, custom metrics add up to $${busyMetrics.toFixed(2)}.`,
  );
  if (total >= LIMIT_DOLLARS) process.exitCode = 1;
}
