import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Stack, Validations } from 'aws-cdk-lib';
import { Template } from 'aws-cdk-lib/assertions';
import { AccountRootPrincipal, Role } from 'aws-cdk-lib/aws-iam';
import { CfnQueue } from 'aws-cdk-lib/aws-sqs';
import { AwsSolutionsChecks } from 'cdk-nag';
import { Construct } from 'constructs';
import { describe, expect, it } from 'vitest';
import { Levelmatch } from '../../lib/infra/index.ts';
import { createDefaultStack } from '../../lib/infra/stack.ts';
import { MAX_RECEIVES } from '../../lib/service/platform/environment.ts';
import { ROUTES } from '../../lib/service/routes.ts';
import { createApp, EVERY_PROP } from './app.ts';

const template = Template.fromStack(createDefaultStack(createApp()));
const resources = template.toJSON().Resources;
const propertiesOf = (type) => Object.values(template.findResources(type)).map((found) => found.Properties);

/** Shortens a reference to the logical id that it names, such as `Table/index/list`. */
function nameOf(value) {
  if (typeof value === 'string') return value;
  if (value['Fn::Join']) return value['Fn::Join'][1].map(nameOf).join('');
  return (value.Ref ?? value['Fn::GetAtt'][0]).replace(/^Levelmatch/, '');
}

function functionOf(bundle) {
  const found = template.findResources('AWS::Lambda::Function', {
    Metadata: { 'levelmatch:bundle': bundle },
  });
  expect(Object.keys(found)).toHaveLength(1);
  const [[id, { Properties }]] = Object.entries(found);
  return { id, ...Properties };
}

/** The actions that a function's role allows, by resource. */
function permissionsOf(bundle) {
  const { Role: role, LoggingConfig } = functionOf(bundle);
  const { Policies, ManagedPolicyArns } = resources[role['Fn::GetAtt'][0]].Properties;
  expect(ManagedPolicyArns).toBeUndefined();
  const allowed = {};
  for (const { Action, Resource } of Policies.flatMap((policy) => policy.PolicyDocument.Statement)) {
    for (const resource of [Resource].flat().map(nameOf)) {
      const name = resource === nameOf(LoggingConfig.LogGroup) ? 'its logs' : resource;
      allowed[name] = new Set([...(allowed[name] ?? []), ...[Action].flat()]);
    }
  }
  return allowed;
}

describe('what must outlast a refactoring', () => {
  // Changing one of these ids gives every deployed service an empty table, a new queue, key or URL.
  const PINNED = {
    LevelmatchTable: 'AWS::DynamoDB::Table',
    LevelmatchOutcomesQueue: 'AWS::SQS::Queue',
    LevelmatchOutcomesDeadLetters: 'AWS::SQS::Queue',
    LevelmatchEvidenceQueue: 'AWS::SQS::Queue',
    LevelmatchEvidenceDeadLetters: 'AWS::SQS::Queue',
    LevelmatchOutcomesQueuePolicy: 'AWS::SQS::QueuePolicy',
    LevelmatchAdminSecret: 'AWS::SecretsManager::Secret',
    LevelmatchHttpApi: 'AWS::ApiGatewayV2::Api',
    LevelmatchStage: 'AWS::ApiGatewayV2::Stage',
    LevelmatchRoutedefault: 'AWS::ApiGatewayV2::Route',
    LevelmatchRoutePOSTv1gamesgamenext: 'AWS::ApiGatewayV2::Route',
  };
  const typesOf = (all) => Object.fromEntries(Object.entries(all).map(([id, { Type }]) => [id, Type]));

  it('has fixed logical ids', () => {
    expect(typesOf(resources)).toMatchObject(PINNED);
  });

  it('keeps them when the construct is renamed and moved, and makes room for a second', () => {
    const stack = new Stack(createApp(), 'Game');
    new Levelmatch(new Construct(stack, 'Backend'), 'Renamed');
    new Levelmatch(stack, 'Second', { logicalIdPrefix: 'Beta' });
    expect(typesOf(Template.fromStack(stack).toJSON().Resources)).toMatchObject({
      ...PINNED,
      BetaTable: 'AWS::DynamoDB::Table',
    });
  });

  it('retains the table and the four queues, and nothing else', () => {
    const retained = Object.entries(resources).filter(
      ([, resource]) => resource.DeletionPolicy === 'Retain' && resource.UpdateReplacePolicy === 'Retain',
    );
    expect(retained.map(([id]) => id).sort()).toEqual([
      'LevelmatchEvidenceDeadLetters',
      'LevelmatchEvidenceQueue',
      'LevelmatchOutcomesDeadLetters',
      'LevelmatchOutcomesQueue',
      'LevelmatchTable',
    ]);
  });
});

describe('the table', () => {
  const table = resources.LevelmatchTable.Properties;
  const keysOf = ({ KeySchema }) => KeySchema.map((key) => key.AttributeName);

  it('is billed on demand, backed up and protected', () => {
    expect(table).toMatchObject({
      BillingMode: 'PAY_PER_REQUEST',
      PointInTimeRecoverySpecification: { PointInTimeRecoveryEnabled: true },
      DeletionProtectionEnabled: true,
    });
  });

  it('has the keys and indexes that stored items depend on', () => {
    const listing = { ProjectionType: 'INCLUDE', NonKeyAttributes: ['listing'] };
    expect(keysOf(table)).toEqual(['pk', 'sk']);
    expect(
      table.GlobalSecondaryIndexes.map((index) => [index.IndexName, ...keysOf(index), index.Projection]),
    ).toEqual([
      ['list', 'list', 'pk', { ProjectionType: 'KEYS_ONLY' }],
      ['byRating', 'lane', 'byRating', listing],
      ['byResults', 'lane', 'byResults', listing],
      ['byChance', 'lane', 'byChance', listing],
      ['byGroup', 'group', 'pk', listing],
    ]);
  });
});

describe('the queues', () => {
  it('keep messages for 14 days', () => {
    const retention = propertiesOf('AWS::SQS::Queue').map((queue) => queue.MessageRetentionPeriod);
    expect(retention).toEqual(Array(4).fill(1_209_600));
  });

  it('order outcomes per player at high throughput, and leave evidence unordered', () => {
    expect(resources.LevelmatchOutcomesQueue.Properties).toMatchObject({
      FifoQueue: true,
      ContentBasedDeduplication: true,
      DeduplicationScope: 'messageGroup',
      FifoThroughputLimit: 'perMessageGroupId',
    });
    expect(resources.LevelmatchOutcomesDeadLetters.Properties.FifoQueue).toBe(true);
    expect(resources.LevelmatchEvidenceQueue.Properties.FifoQueue).toBeUndefined();
  });

  it.each([
    ['Outcomes', 'rate-players', { BatchSize: 10, ScalingConfig: { MaximumConcurrency: 4 } }],
    [
      'Evidence',
      'rate-levels',
      { BatchSize: 100, MaximumBatchingWindowInSeconds: 1, ScalingConfig: { MaximumConcurrency: 2 } },
    ],
  ])('feed %s to %s', (name, bundle, batching) => {
    const consumer = functionOf(bundle);
    expect(propertiesOf('AWS::Lambda::EventSourceMapping')).toContainEqual({
      ...batching,
      EventSourceArn: { 'Fn::GetAtt': [`Levelmatch${name}Queue`, 'Arn'] },
      FunctionName: { Ref: consumer.id },
      FunctionResponseTypes: ['ReportBatchItemFailures'],
    });
    const { RedrivePolicy, VisibilityTimeout } = resources[`Levelmatch${name}Queue`].Properties;
    expect(nameOf(RedrivePolicy.deadLetterTargetArn)).toBe(`${name}DeadLetters`);
    expect(RedrivePolicy.maxReceiveCount).toBe(MAX_RECEIVES + 1);
    expect(VisibilityTimeout).toBeGreaterThanOrEqual(6 * consumer.Timeout);
  });
});

describe('the functions', () => {
  const dynamodb = (...actions) => new Set(actions.map((action) => `dynamodb:${action}`));
  const sqs = (...actions) => new Set(actions.map((action) => `sqs:${action}`));
  const READ_WRITE = ['GetItem', 'BatchGetItem', 'PutItem', 'UpdateItem', 'BatchWriteItem', 'Query'];
  const CONSUME = ['ReceiveMessage', 'DeleteMessage', 'ChangeMessageVisibility', 'GetQueueAttributes'];
  const LOGS = { 'its logs': new Set(['logs:CreateLogStream', 'logs:PutLogEvents']) };
  const COMMON = {
    TABLE_NAME: 'Table',
    OUTCOMES_QUEUE_URL: 'OutcomesQueue',
    OUTCOMES_DEAD_LETTERS_URL: 'OutcomesDeadLetters',
    EVIDENCE_QUEUE_URL: 'EvidenceQueue',
    EVIDENCE_DEAD_LETTERS_URL: 'EvidenceDeadLetters',
  };

  it.each([
    ['api', 10, { ADMIN_SECRET_ARN: 'AdminSecret' }],
    ['rate-players', 30, {}],
    ['rate-levels', 60, {}],
  ])('%s runs on Node 24 on ARM for up to %i s, and knows its resources', (bundle, Timeout, variables) => {
    const lambda = functionOf(bundle);
    expect(lambda).toMatchObject({ Runtime: 'nodejs24.x', Architectures: ['arm64'], Timeout });
    const environment = Object.entries(lambda.Environment.Variables);
    expect(Object.fromEntries(environment.map(([name, value]) => [name, nameOf(value)]))).toEqual({
      ...COMMON,
      ...variables,
      POWERTOOLS_SERVICE_NAME: bundle,
      MONTHLY_BUDGET_DOLLARS: '20',
    });
    expect(lambda.RecursiveLoop).toBe(bundle === 'api' ? undefined : 'Allow');
  });

  it('api may do only what it needs', () => {
    expect(permissionsOf('api')).toEqual({
      Table: dynamodb(...READ_WRITE, 'DeleteItem', 'Scan'),
      'Table/index/list': dynamodb('Query'),
      'Table/index/byRating': dynamodb('Query'),
      'Table/index/byResults': dynamodb('Query'),
      'Table/index/byChance': dynamodb('Query'),
      'Table/index/byGroup': dynamodb('Query'),
      OutcomesQueue: sqs('SendMessage', 'GetQueueAttributes'),
      EvidenceQueue: sqs('SendMessage', 'GetQueueAttributes'),
      OutcomesDeadLetters: sqs(...CONSUME),
      EvidenceDeadLetters: sqs(...CONSUME),
      AdminSecret: new Set(['secretsmanager:GetSecretValue']),
      ...LOGS,
    });
  });

  it('rate-players may do only what it needs', () => {
    expect(permissionsOf('rate-players')).toEqual({
      Table: dynamodb(...READ_WRITE),
      OutcomesQueue: sqs(...CONSUME, 'SendMessage'),
      EvidenceQueue: sqs('SendMessage'),
      OutcomesDeadLetters: sqs('SendMessage'),
      ...LOGS,
    });
  });

  it('rate-levels may do only what it needs', () => {
    expect(permissionsOf('rate-levels')).toEqual({
      OutcomesQueue: sqs('SendMessage'),
      Table: dynamodb(...READ_WRITE, 'DeleteItem'),
      'Table/index/list': dynamodb('Query'),
      EvidenceQueue: sqs(...CONSUME, 'SendMessage'),
      EvidenceDeadLetters: sqs('SendMessage'),
      ...LOGS,
    });
  });

  it('gain nothing from policies outside their roles', () => {
    template.resourceCountIs('AWS::IAM::Policy', 0);
  });
});

describe('the HTTP API', () => {
  it('sends each route, and anything else, to api', () => {
    const keys = propertiesOf('AWS::ApiGatewayV2::Route').map((route) => route.RouteKey);
    expect(keys.sort()).toEqual(
      ['$default', ...ROUTES.map(({ method, path }) => `${method} ${path}`)].sort(),
    );
    expect(propertiesOf('AWS::ApiGatewayV2::Integration')).toMatchObject([
      { IntegrationUri: { 'Fn::GetAtt': [functionOf('api').id, 'Arn'] }, PayloadFormatVersion: '2.0' },
    ]);
  });

  it('alone may invoke api, through any route', () => {
    expect(propertiesOf('AWS::Lambda::Permission').map(({ SourceArn }) => nameOf(SourceArn))).toEqual([
      'arn:AWS::Partition:execute-api:AWS::Region:AWS::AccountId:HttpApi/*',
    ]);
  });

  it('leaves CORS to api, whose headers the gateway would otherwise drop', () => {
    expect(resources.LevelmatchHttpApi.Properties.CorsConfiguration).toBeUndefined();
  });
});

it('outputs what an operator needs', () => {
  const outputs = Object.entries(template.toJSON().Outputs);
  expect(Object.fromEntries(outputs.map(([name, { Value }]) => [name, nameOf(Value)]))).toEqual({
    LevelmatchUrl: 'HttpApi',
    LevelmatchAdminSecretArn: 'AdminSecret',
    LevelmatchTableName: 'Table',
    LevelmatchOutcomesQueueUrl: 'OutcomesQueue',
    LevelmatchAlarmTopicArn: expect.stringContaining('AlarmsTopic'),
    LevelmatchDashboardName: expect.stringContaining('Dashboard'),
  });
});

it('grantSendOutcomes allows sending to the outcomes queue and nothing more', () => {
  const stack = new Stack(createApp(), 'Game');
  const backEnd = new Role(stack, 'BackEnd', { assumedBy: new AccountRootPrincipal() });
  new Levelmatch(stack, 'Levelmatch').grantSendOutcomes(backEnd);
  const [policy] = Object.values(Template.fromStack(stack).findResources('AWS::IAM::Policy'));
  expect(policy.Properties.PolicyDocument.Statement).toEqual([
    {
      Effect: 'Allow',
      Action: 'sqs:SendMessage',
      Resource: { 'Fn::GetAtt': ['LevelmatchOutcomesQueue', 'Arn'] },
    },
  ]);
});

describe("cdk-nag and CDK's validation", () => {
  /** The rules that the app breaks, warnings included. */
  function brokenRules(app) {
    Validations.of(app).addPlugins(new AwsSolutionsChecks(app));
    app.synth();
    const report = JSON.parse(readFileSync(join(app.outdir, 'validation-report.json'), 'utf8'));
    return report.pluginReports.flatMap(({ violations }) => violations.map(({ ruleName }) => ruleName));
  }
  // CDK then leaves the verdict to the report, instead of printing it and failing the process.
  const REPORT_ONLY = { '@aws-cdk/core:failSynthOnValidationErrors': false };

  it('find nothing in the default stack', () => {
    const app = createApp(REPORT_ONLY);
    createDefaultStack(app);
    expect(brokenRules(app)).toEqual([]);
  });

  it.each([{}, { existingTable: 'restored' }])('find nothing with exports and %o', (props) => {
    const app = createApp({ ...REPORT_ONLY, exportEveryHours: '24', ...props });
    createDefaultStack(app);
    expect(brokenRules(app)).toEqual([]);
  });

  it('find nothing with every prop set', () => {
    const app = createApp({ ...REPORT_ONLY, ...EVERY_PROP });
    createDefaultStack(app);
    expect(brokenRules(app)).toEqual([]);
  });

  it('both object to a bad queue added to it', () => {
    const app = createApp(REPORT_ONLY);
    new CfnQueue(createDefaultStack(app), 'Bad', { visibilityTimeout: 50_000 });
    expect(brokenRules(app)).toEqual(expect.arrayContaining(['AwsSolutions-SQS3', 'F3034']));
  });
});
