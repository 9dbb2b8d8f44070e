import { Duration, Stack } from 'aws-cdk-lib';
import type { HttpApi } from 'aws-cdk-lib/aws-apigatewayv2';
import {
  AlarmStatusWidget,
  Dashboard,
  GraphWidget,
  type IMetric,
  MathExpression,
  Metric,
  TreatMissingData,
} from 'aws-cdk-lib/aws-cloudwatch';
import type { ITable } from 'aws-cdk-lib/aws-dynamodb';
import type { Function as LambdaFunction } from 'aws-cdk-lib/aws-lambda';
import { FilterPattern, type IFilterPattern, type ILogGroup, MetricFilter } from 'aws-cdk-lib/aws-logs';
import { Construct } from 'constructs';
import { ALARM_PERCENT } from '../service/budget/ledger.ts';
import type { Alarms } from './alarms.ts';
import type { ResolvedProps } from './props.ts';
import type { Queues } from './queues.ts';

export interface MonitoringProps {
  alarms: Alarms;
  httpApi: HttpApi;
  accessLogs: ILogGroup;
  table: ITable;
  queues: Queues;
  functions: Record<string, LambdaFunction> & { api: LambdaFunction };
  settings: Pick<ResolvedProps, 'logicalIdPrefix' | 'monthlyBudgetDollars'>;
}

/** The names of the errors with which DynamoDB and SQS throttle a call. */
const THROTTLING_ERRORS = [
  'ThrottlingException',
  'ProvisionedThroughputExceededException',
  'RequestLimitExceeded',
  'RequestThrottled',
];

/** At $1.80 a million, this many an hour cost a third of a dollar in a month. */
const FLOOD_PER_HOUR_AND_DOLLAR = 250;

/**
 * The service's own alarms and its dashboard. Each metric that an alarm reads costs $0.10 a month and each custom
 * one up to $0.30, so every kind of throttling feeds one metric.
 */
export class Monitoring extends Construct {
  readonly dashboard: Dashboard;
  readonly #props: MonitoringProps;
  readonly #namespace: string;

  constructor(scope: Construct, id: string, props: MonitoringProps) {
    super(scope, id);
    this.#props = props;
    this.#namespace = `levelmatch/${Stack.of(this).stackName}/${props.settings.logicalIdPrefix}`;
    const throttled = this.#countThrottling();
    const budget = this.#readBudget();
    this.#addAlarms(throttled, budget);
    this.#addSpenderAlarm();
    this.#addFloodAlarm();
    this.dashboard = this.#createDashboard(throttled, budget);
  }

  #filter(id: string, logGroup: ILogGroup, filterPattern: IFilterPattern, name: string, value = '1'): void {
    // With no default value a filter publishes, and is billed, only in the hours when a line matches.
    new MetricFilter(this, id, {
      logGroup,
      filterPattern,
      metricNamespace: this.#namespace,
      metricName: name,
      metricValue: value,
    });
  }

  #countThrottling(): Metric {
    const { accessLogs, functions } = this.#props;
    const refused = ['$.status', '$.lambdaStatus'].map((field) =>
      FilterPattern.stringValue(field, '=', '429'),
    );
    this.#filter('ThrottledRequests', accessLogs, FilterPattern.any(...refused), 'Throttled');
    for (const [name, { logGroup }] of Object.entries(functions)) {
      this.#filter(
        `ThrottledCalls-${name}`,
        logGroup,
        FilterPattern.anyTerm(...THROTTLING_ERRORS),
        'Throttled',
      );
    }
    return new Metric({ namespace: this.#namespace, metricName: 'Throttled', statistic: 'Sum' });
  }

  #readBudget(): Metric {
    const field = '$.budgetPercent';
    const pattern = FilterPattern.numberValue(field, '>=', 0);
    for (const [name, { logGroup }] of Object.entries(this.#props.functions)) {
      this.#filter(`Budget-${name}`, logGroup, pattern, 'BudgetPercent', field);
    }
    return new Metric({ namespace: this.#namespace, metricName: 'BudgetPercent', statistic: 'Maximum' });
  }

  #addAlarms(throttled: Metric, budget: Metric): void {
    const { alarms, queues, httpApi } = this.#props;
    alarms.add('DeadLetters', {
      summary: 'Messages wait in a dead-letter queue, which drops them after 14 days.',
      runbook: 'Dead letters',
      metric: new MathExpression({
        expression: 'FILL(outcomes, 0) + FILL(evidence, 0)',
        label: 'Dead letters',
        usingMetrics: {
          outcomes: queues.outcomesDeadLetters.metricApproximateNumberOfMessagesVisible(),
          evidence: queues.evidenceDeadLetters.metricApproximateNumberOfMessagesVisible(),
        },
      }),
      threshold: 1,
      // `FILL` makes 0 of a count that is merely late, which over one period would clear the alarm again and again.
      evaluationPeriods: 3,
      datapointsToAlarm: 1,
    });
    for (const [name, queue] of Object.entries({
      Outcomes: queues.outcomesQueue,
      Evidence: queues.evidenceQueue,
    })) {
      alarms.add(`${name}QueueAge`, {
        summary: `A message has waited five minutes in the ${name.toLowerCase()} queue.`,
        runbook: 'Queue age',
        metric: queue.metricApproximateAgeOfOldestMessage(),
        // Well before a message that keeps failing is dead-lettered, after eight and a half minutes.
        threshold: 300,
      });
    }
    alarms.add('ServerErrors', {
      summary: 'The API answered 5xx five times in five minutes.',
      runbook: 'Server errors',
      metric: httpApi.metricServerError(),
      threshold: 5,
    });
    alarms.add('Throttling', {
      summary: 'The gateway, Lambda, DynamoDB, SQS or the budget refused ten calls in five minutes.',
      runbook: 'Throttling',
      metric: throttled,
      threshold: 10,
    });
    alarms.add('Budget', {
      summary: "80% of this month's budget is spent. At 100% the service stops taking outcomes.",
      runbook: 'Budget',
      metric: budget,
      threshold: ALARM_PERCENT,
      // A quiet spell publishes nothing, and must not clear the alarm only for it to fire again.
      treatMissingData: TreatMissingData.IGNORE,
    });
  }

  /** The budget is not charged for refusals, or for preflights and pages, which take the default route. */
  #addFloodAlarm(): void {
    const { alarms, accessLogs, settings } = this.#props;
    const uncharged = FilterPattern.any(
      FilterPattern.stringValue('$.status', '=', '4*'),
      FilterPattern.stringValue('$.route', '=', '$default'),
    );
    this.#filter('UnchargedRequests', accessLogs, uncharged, 'Uncharged');
    alarms.add('Flood', {
      summary: 'Requests that the budget does not count come fast enough to add a third to it in a month.',
      runbook: 'Flood',
      metric: new Metric({
        namespace: this.#namespace,
        metricName: 'Uncharged',
        statistic: 'Sum',
        period: Duration.hours(1),
      }),
      threshold: Math.ceil(FLOOD_PER_HOUR_AND_DOLLAR * settings.monthlyBudgetDollars),
    });
  }

  /** Each series of a grouped query alarms by itself, under its game's name. Only a game near a limit has one. */
  #addSpenderAlarm(): void {
    const { alarms, functions } = this.#props;
    const field = '$.spentPercent';
    for (const [name, { logGroup }] of Object.entries(functions)) {
      new MetricFilter(this, `Spending-${name}`, {
        logGroup,
        filterPattern: FilterPattern.all(
          FilterPattern.numberValue(field, '>=', 0),
          FilterPattern.exists('$.game'),
        ),
        metricNamespace: this.#namespace,
        metricName: 'SpentPercent',
        metricValue: field,
        dimensions: { Game: '$.game' },
      });
    }
    alarms.add('GameSpending', {
      summary:
        "This game's guests have spent 80% of their share, or it is the biggest spender of a budget that is 80% spent.",
      runbook: 'Game spending',
      metric: new MathExpression({
        expression: `SELECT MAX(SpentPercent) FROM SCHEMA("${this.#namespace}", Game) GROUP BY Game ORDER BY MAX() DESC`,
        // A series with no data leaves the alarm, so a shorter period would notify again after every lull.
        period: Duration.hours(1),
      }),
      threshold: ALARM_PERCENT,
    });
  }

  #createDashboard(throttled: Metric, budget: Metric): Dashboard {
    const { alarms, httpApi, queues, functions, table } = this.#props;
    const graph = (title: string, ...left: IMetric[]): GraphWidget =>
      new GraphWidget({ title, left, width: 8 });
    const perQueue = (names: (keyof Queues)[], metricName: string): IMetric[] =>
      names.map((label) => queues[label].metric(metricName, { label, statistic: 'Maximum' }));
    const perFunction = (metricName: string, statistic: string): IMetric[] =>
      Object.entries(functions).map(([name, lambda]) =>
        lambda.metric(metricName, { label: `${name} ${metricName}`, statistic }),
      );
    const ofTable = (...names: string[]): IMetric[] =>
      names.map((name) => table.metric(name, { statistic: 'Sum' }));
    const work: (keyof Queues)[] = ['outcomesQueue', 'evidenceQueue'];

    return new Dashboard(this, 'Dashboard', {
      widgets: [
        // The widget reads this list at synthesis, so it also shows alarms that are added later.
        [new AlarmStatusWidget({ title: 'Alarms', alarms: alarms.all, width: 24 })],
        [
          graph('Requests', httpApi.metricCount(), httpApi.metricClientError(), httpApi.metricServerError()),
          graph(
            'Latency',
            ...['p50', 'p99'].map((label) => httpApi.metricLatency({ statistic: label, label })),
          ),
          graph('Budget spent, %', budget),
        ],
        [
          graph('Queued messages', ...perQueue(work, 'ApproximateNumberOfMessagesVisible')),
          graph('Oldest message, seconds', ...perQueue(work, 'ApproximateAgeOfOldestMessage')),
          graph(
            'Dead letters',
            ...perQueue(['outcomesDeadLetters', 'evidenceDeadLetters'], 'ApproximateNumberOfMessagesVisible'),
          ),
        ],
        [
          graph(
            'Throttling',
            throttled,
            ...ofTable('ReadThrottleEvents', 'WriteThrottleEvents'),
            ...perFunction('Throttles', 'Sum'),
          ),
          graph('Crashes and timeouts', ...perFunction('Errors', 'Sum')),
          graph('Table units', ...ofTable('ConsumedReadCapacityUnits', 'ConsumedWriteCapacityUnits')),
        ],
      ],
    });
  }
}
