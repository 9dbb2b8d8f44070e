import { CfnOutput, Duration, Tags } from 'aws-cdk-lib';
import type { HttpApi } from 'aws-cdk-lib/aws-apigatewayv2';
import type { Dashboard } from 'aws-cdk-lib/aws-cloudwatch';
import { type ITable, Table } from 'aws-cdk-lib/aws-dynamodb';
import { type Grant, type IGrantable, ManagedPolicy, PermissionsBoundary } from 'aws-cdk-lib/aws-iam';
import { type Function as LambdaFunction, RecursiveLoop } from 'aws-cdk-lib/aws-lambda';
import type { Secret } from 'aws-cdk-lib/aws-secretsmanager';
import { Construct } from 'constructs';
import { INDEXES, LIST_INDEX } from '../service/platform/layout.ts';
import { createAdminSecret } from './admin-secret.ts';
import { Alarms } from './alarms.ts';
import { BundledFunction } from './bundled-function.ts';
import { Exports } from './exports.ts';
import { Gateway } from './gateway.ts';
import { Monitoring } from './monitoring.ts';
import {
  consume,
  countMessages,
  queryIndexes,
  readSecret,
  scanTable,
  sendTo,
  takeFrom,
  writeTable,
} from './permissions.ts';
import { type LevelmatchProps, type ResolvedProps, resolveProps } from './props.ts';
import { createQueues, type Queues } from './queues.ts';
import { createTable } from './table.ts';

const API_TIMEOUT = Duration.seconds(10);
const RATE_PLAYERS_TIMEOUT = Duration.seconds(30);
const RATE_LEVELS_TIMEOUT = Duration.seconds(60);
/** A full batch has taken 243, which leaves no room in 256. */
const RATE_LEVELS_LEAST_MEGABYTES = 512;
const EVIDENCE_WINDOW = Duration.seconds(1);

/** AWS advises six times the function's timeout, plus any batching window, to ride out throttling. */
function visibilityTimeout(timeout: Duration, window: Duration = Duration.seconds(0)): Duration {
  return Duration.seconds(6 * timeout.toSeconds() + window.toSeconds());
}

/** The whole service: an HTTP API, three functions, two queues with dead-letter queues, and a table. */
export class Levelmatch extends Construct {
  /** The API's base URL, without a trailing slash. */
  readonly url: string;
  readonly httpApi: HttpApi;
  readonly table: ITable;
  readonly queues: Readonly<Queues>;
  /** Its value is the admin key. */
  readonly adminSecret: Secret;
  readonly functions: Readonly<Record<'api' | 'ratePlayers' | 'rateLevels', LambdaFunction>>;
  /** Subscribe to its `topic`, or `add` an alarm of your own. */
  readonly alarms: Alarms;
  readonly dashboard: Dashboard;
  /** Only with `exportEveryHours`. */
  readonly exports: Exports | undefined;
  private readonly settings: ResolvedProps;

  constructor(scope: Construct, id: string, props: LevelmatchProps = {}) {
    super(scope, id);
    this.settings = resolveProps(props);
    const { logicalIdPrefix, existingTable, stage, permissionsBoundary, alertEmail } = this.settings;
    if (stage) Tags.of(this).add('levelmatch:stage', stage);
    if (permissionsBoundary) this.boundRoles(permissionsBoundary);
    this.table = existingTable
      ? Table.fromTableName(this, 'ExistingTable', existingTable)
      : createTable(this, `${logicalIdPrefix}Table`);
    this.queues = createQueues(this, logicalIdPrefix, {
      outcomes: visibilityTimeout(RATE_PLAYERS_TIMEOUT),
      evidence: visibilityTimeout(RATE_LEVELS_TIMEOUT, EVIDENCE_WINDOW),
    });
    this.adminSecret = createAdminSecret(this, `${logicalIdPrefix}AdminSecret`);
    this.functions = {
      api: this.createApi(),
      ratePlayers: this.createRatePlayers(),
      rateLevels: this.createRateLevels(),
    };
    const { httpApi, accessLogs, domain } = new Gateway(this, 'Gateway', {
      ...this.settings,
      handler: this.functions.api,
    });
    this.httpApi = httpApi;
    this.url = domain ? `https://${this.settings.domainName}` : httpApi.apiEndpoint;
    this.alarms = new Alarms(this, 'Alarms', alertEmail);
    const { alarms, table, queues, functions } = this;
    const watched = { alarms, httpApi, accessLogs, table, queues, functions, settings: this.settings };
    this.dashboard = new Monitoring(this, 'Monitoring', watched).dashboard;
    const { settings } = this;
    const everyHours = settings.exportEveryHours;
    this.exports = everyHours
      ? new Exports(this, 'Exports', { table, alarms, everyHours, settings })
      : undefined;

    const outputs = {
      Url: this.url,
      AdminSecretArn: this.adminSecret.secretArn,
      TableName: this.table.tableName,
      OutcomesQueueUrl: this.queues.outcomesQueue.queueUrl,
      AlarmTopicArn: alarms.topic.topicArn,
      DashboardName: this.dashboard.dashboardName,
      ...(this.exports && {
        ExportBucketName: this.exports.bucket.bucketName,
        AthenaDatabase: this.exports.databaseName,
      }),
      ...(domain && { DomainTarget: domain.regionalDomainName }),
    };
    for (const [name, value] of Object.entries(outputs)) {
      new CfnOutput(this, name, { value }).overrideLogicalId(logicalIdPrefix + name);
    }
  }

  /** Lets a trusted back end send straight to the outcomes queue, for any game and without a key. */
  grantSendOutcomes(grantee: IGrantable): Grant {
    return this.queues.outcomesQueue.grant(grantee, 'sqs:SendMessage');
  }

  private boundRoles(policy: string): void {
    const boundary = policy.startsWith('arn:')
      ? ManagedPolicy.fromManagedPolicyArn(this, 'Boundary', policy)
      : ManagedPolicy.fromManagedPolicyName(this, 'Boundary', policy);
    PermissionsBoundary.of(this).apply(boundary);
  }

  /** Every function is told where all of these are. Its role says which it may use. */
  private locations(): Record<'table' | keyof Queues, string> {
    const { outcomesQueue, outcomesDeadLetters, evidenceQueue, evidenceDeadLetters } = this.queues;
    return {
      table: this.table.tableName,
      outcomesQueue: outcomesQueue.queueUrl,
      outcomesDeadLetters: outcomesDeadLetters.queueUrl,
      evidenceQueue: evidenceQueue.queueUrl,
      evidenceDeadLetters: evidenceDeadLetters.queueUrl,
    };
  }

  private createApi(): LambdaFunction {
    const { outcomesQueue, outcomesDeadLetters, evidenceQueue, evidenceDeadLetters } = this.queues;
    return new BundledFunction(this, 'Api', {
      bundle: 'api',
      settings: this.settings,
      description: 'Accepts outcomes and picks levels',
      timeout: API_TIMEOUT,
      environment: { ...this.locations(), adminSecret: this.adminSecret.secretArn },
      permissions: [
        writeTable(this.table, { deleteItems: true }),
        queryIndexes(this.table, INDEXES),
        scanTable(this.table),
        sendTo(outcomesQueue, evidenceQueue),
        countMessages(outcomesQueue, outcomesDeadLetters, evidenceQueue, evidenceDeadLetters),
        takeFrom(outcomesDeadLetters, evidenceDeadLetters),
        readSecret(this.adminSecret),
      ],
    }).function;
  }

  private createRatePlayers(): LambdaFunction {
    const { outcomesQueue, outcomesDeadLetters, evidenceQueue } = this.queues;
    const consumer = new BundledFunction(this, 'RatePlayers', {
      bundle: 'rate-players',
      settings: this.settings,
      description: 'Applies outcomes to players and logs them',
      timeout: RATE_PLAYERS_TIMEOUT,
      environment: this.locations(),
      permissions: [
        writeTable(this.table, { deleteItems: false }),
        consume(outcomesQueue),
        sendTo(outcomesQueue, evidenceQueue, outcomesDeadLetters),
      ],
      // Grades come back through its queue, in batches with new answers, which Lambda could take for an endless loop.
      recursiveLoop: RecursiveLoop.ALLOW,
    }).function;
    consumer.addEventSourceMapping('Outcomes', {
      eventSourceArn: outcomesQueue.queueArn,
      batchSize: 10,
      // Unbounded, a backlog would take all of the account's concurrency and starve the API.
      maxConcurrency: this.settings.consumerConcurrency,
      reportBatchItemFailures: true,
    });
    return consumer;
  }

  private createRateLevels(): LambdaFunction {
    const { outcomesQueue, evidenceQueue, evidenceDeadLetters } = this.queues;
    const consumer = new BundledFunction(this, 'RateLevels', {
      bundle: 'rate-levels',
      settings: {
        ...this.settings,
        memoryMegabytes: Math.max(this.settings.memoryMegabytes, RATE_LEVELS_LEAST_MEGABYTES),
      },
      description: 'Applies logged outcomes to levels',
      timeout: RATE_LEVELS_TIMEOUT,
      environment: this.locations(),
      permissions: [
        writeTable(this.table, { deleteItems: true }),
        queryIndexes(this.table, [LIST_INDEX]),
        consume(evidenceQueue),
        sendTo(outcomesQueue, evidenceQueue, evidenceDeadLetters),
      ],
      // It purges a deleted game a page at a time through its own queue, which Lambda would cut short.
      recursiveLoop: RecursiveLoop.ALLOW,
    }).function;
    consumer.addEventSourceMapping('Evidence', {
      eventSourceArn: evidenceQueue.queueArn,
      batchSize: 100,
      maxBatchingWindow: EVIDENCE_WINDOW,
      // The least that Lambda allows: fewer writers make larger batches and fewer conflicts on a level.
      maxConcurrency: 2,
      reportBatchItemFailures: true,
    });
    return consumer;
  }
}
