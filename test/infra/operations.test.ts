import { readFileSync } from 'node:fs';
import { Stack } from 'aws-cdk-lib';
import { Template } from 'aws-cdk-lib/assertions';
import { range, sum } from 'd3-array';
import { describe, expect, it } from 'vitest';
import { Levelmatch } from '../../lib/infra/index.ts';
import { createDefaultStack } from '../../lib/infra/stack.ts';
import { MAX_RECEIVES, retrySeconds } from '../../lib/service/platform/environment.ts';
import { idleCost } from '../../scripts/idle-cost.ts';
import { createApp, EVERY_PROP } from './app.ts';

const plain = Template.fromStack(createDefaultStack(createApp()));
const betaStack = createDefaultStack(createApp(EVERY_PROP));
const beta = Template.fromStack(betaStack);
const all = (template, type) =>
  Object.values(template.findResources(`AWS::${type}`)).map(({ Properties }) => Properties);
const distinct = (values) => [...new Set(values.map((value) => JSON.stringify(value)))].map(JSON.parse);

describe('props', () => {
  it('come from the context', () => {
    expect(betaStack.stackName).toBe('Levelmatch-beta');
    expect(distinct(all(beta, 'Logs::LogGroup').map((group) => group.RetentionInDays))).toEqual([7]);
    expect(all(beta, 'SNS::Subscription')).toMatchObject([
      { Protocol: 'email', Endpoint: 'alerts@example.org' },
    ]);
    for (const lambda of all(beta, 'Lambda::Function')) {
      expect(lambda).toMatchObject({
        MemorySize: 1024,
        Environment: { Variables: { MONTHLY_BUDGET_DOLLARS: '7.5' } },
        Tags: [{ Key: 'levelmatch:stage', Value: 'beta' }],
      });
    }
  });

  it('leave the API room among the ten functions that a new account may run, unless raised', () => {
    const running = (template) =>
      sum(
        all(template, 'Lambda::EventSourceMapping'),
        ({ ScalingConfig }) => ScalingConfig.MaximumConcurrency,
      );
    expect([running(plain), running(beta)]).toEqual([6, 22]);
  });

  it('never give rate-levels too little memory for a full batch', () => {
    const stack = new Stack(createApp());
    const { functions } = new Levelmatch(stack, 'Small', { memoryMegabytes: 256 });
    expect(Object.values(functions).map(({ node }) => node.defaultChild.memorySize)).toEqual([256, 256, 512]);
  });

  it('put an existing table in place of the own one', () => {
    expect(all(beta, 'DynamoDB::Table')).toEqual([]);
    expect(JSON.stringify(all(beta, 'IAM::Role'))).toContain(':table/restored-table/index/byRating');
    expect(beta.toJSON().Outputs.LevelmatchTableName.Value).toBe('restored-table');
  });

  it('map a custom domain to the stage', () => {
    expect(all(beta, 'ApiGatewayV2::DomainName')).toMatchObject([
      {
        DomainName: 'match.example.org',
        DomainNameConfigurations: [{ CertificateArn: EVERY_PROP.certificateArn }],
      },
    ]);
    expect(all(beta, 'ApiGatewayV2::ApiMapping')).toMatchObject([{ Stage: '$default' }]);
    const { LevelmatchUrl, LevelmatchDomainTarget } = beta.toJSON().Outputs;
    expect(LevelmatchUrl.Value).toBe('https://match.example.org');
    expect(LevelmatchDomainTarget.Value).toEqual({
      'Fn::GetAtt': ['LevelmatchDomain', 'RegionalDomainName'],
    });
  });

  it('bound every role', () => {
    const boundaries = distinct(all(beta, 'IAM::Role').map((role) => role.PermissionsBoundary ?? null));
    expect(boundaries).toHaveLength(1);
    expect(JSON.stringify(boundaries)).toContain(':policy/lab-boundary');
  });

  it('let two stages share an account: no name in one is a name in the other', () => {
    const NAMES =
      /^(QueueName|TableName|FunctionName|RoleName|LogGroupName|AlarmName|DashboardName|TopicName|Name)$/;
    const namesIn = (template) =>
      Object.values(template.toJSON().Resources).flatMap(({ Properties = {}, Type }) =>
        Object.entries(Properties)
          .filter(([key, value]) => NAMES.test(key) && typeof value === 'string')
          .map(([, value]) => `${Type} ${value}`)
          .concat(Properties.MetricTransformations?.[0].MetricNamespace ?? []),
      );
    expect(namesIn(plain).length).toBeGreaterThan(0);
    expect(namesIn(plain).filter((name) => namesIn(beta).includes(name))).toEqual([]);
    expect(JSON.stringify(plain.toJSON().Outputs)).not.toContain('"Export"');
  });

  it.each([
    ['stage', 'my stage'],
    ['alertEmail', 'nobody'],
    ['monthlyBudgetDollars', 0],
    ['monthlyBudgetDollars', '$30'],
    ['monthlyBudgetDollars', Number.NaN],
    ['requestsPerSecond', ''],
    ['guestsPerSecond', 0],
    ['logRetentionDays', 31],
    ['memoryMegabytes', 128],
    ['consumerConcurrency', 1],
    ['domainName', 'https://example.org'],
    ['domainName', 'example.org'],
    ['certificateArn', EVERY_PROP.certificateArn],
    ['existingTable', 'arn:aws:dynamodb:eu-west-1:111122223333:table/restored'],
    ['permissionsBoundary', 'two words'],
    ['logicalIdPrefix', 'my-game'],
    ['alertEmial', 'alerts@example.org'],
  ])('fail by name: %s = %j', (name, value) => {
    expect(() => new Levelmatch(new Stack(createApp()), 'Bad', { [name]: value })).toThrow(name);
  });
});

it.each([
  [plain, [50, 100], [2, 40]],
  [beta, [200, 400], [0.5, 10]],
])('throttles every route, and guests more tightly (%#)', (template, usual, guests) => {
  const limits = ([ThrottlingRateLimit, ThrottlingBurstLimit]) => ({
    ThrottlingRateLimit,
    ThrottlingBurstLimit,
  });
  const { Properties, DependsOn } = template.toJSON().Resources.LevelmatchStage;
  expect(Properties.DefaultRouteSettings).toEqual(limits(usual));
  expect(Properties.RouteSettings).toEqual({ 'POST /v1/games/{game}/guests': limits(guests) });
  expect(DependsOn).toContain('LevelmatchRoutePOSTv1gamesgameguests');
});

describe('alarms', () => {
  const alarms = all(plain, 'CloudWatch::Alarm');
  const queries = alarms
    .flatMap(({ Metrics = [] }) => Metrics.map(({ Expression }) => Expression))
    .filter((text) => text?.startsWith('SELECT'));
  const [topic] = Object.keys(plain.findResources('AWS::SNS::Topic'));

  it('each name a section of the runbook, and notify the topic', () => {
    const runbook = readFileSync(new URL('../../docs/guides/runbook.md', import.meta.url), 'utf8');
    const sections = alarms.map(({ AlarmDescription }) => /See "(.+)"/.exec(AlarmDescription)[1]);
    expect(sections).toEqual(
      expect.arrayContaining(['Dead letters', 'Queue age', 'Server errors', 'Throttling', 'Budget']),
    );
    for (const section of sections) expect(runbook).toContain(`# ${section}\n`);
    expect(distinct(alarms.map((alarm) => alarm.AlarmActions))).toEqual([[{ Ref: topic }]]);
  });

  const alarmsOf = (section) =>
    alarms.filter(({ AlarmDescription }) => AlarmDescription.includes(`"${section}"`));

  it('tell of a message that keeps failing minutes before its retries end', () => {
    const retrying = sum(range(1, MAX_RECEIVES), retrySeconds);
    expect(alarmsOf('Queue age').map(({ Threshold }) => Threshold + 180 < retrying)).toEqual([true, true]);
  });

  it('do not take one late count of dead letters for none', () => {
    expect(alarmsOf('Dead letters')).toMatchObject([{ EvaluationPeriods: 3, DatapointsToAlarm: 1 }]);
  });

  it('tell of refused requests at a tenth of the rate that the throttle allows', () => {
    const [{ Threshold, Period }] = alarmsOf('Flood');
    expect(Threshold / Period).toBeLessThan(5);
  });

  it('may publish to the topic', () => {
    expect(all(plain, 'SNS::TopicPolicy')[0].PolicyDocument.Statement).toContainEqual(
      expect.objectContaining({
        Effect: 'Allow',
        Action: 'sns:Publish',
        Principal: { Service: 'cloudwatch.amazonaws.com' },
      }),
    );
  });

  it('read only custom metrics that a filter publishes', () => {
    const published = all(plain, 'Logs::MetricFilter')
      .map((filter) => filter.MetricTransformations[0])
      .map(({ MetricNamespace, MetricName }) => [MetricNamespace, MetricName]);
    const read = alarms
      .filter(({ Namespace }) => Namespace?.startsWith('levelmatch'))
      .map(({ Namespace, MetricName }) => [Namespace, MetricName]);
    const queried = queries.map((query) => /MAX\((\w+)\) FROM SCHEMA\("(.+)"/.exec(query).slice(1).reverse());
    expect([...read, ...queried].sort()).toEqual(distinct(published).sort());
  });

  it('name the game that spends, from the log of every function', () => {
    // CloudWatch takes an alarm on several series only with both clauses.
    expect(queries).toEqual([expect.stringMatching(/, Game\) GROUP BY Game ORDER BY MAX\(\) DESC$/)]);
    const dimensions = all(plain, 'Logs::MetricFilter').flatMap(
      ({ MetricTransformations }) => MetricTransformations[0].Dimensions ?? [],
    );
    expect(dimensions).toEqual(Array(3).fill({ Key: 'Game', Value: '$.game' }));
  });

  it('that are added later join the dashboard', () => {
    const stack = new Stack(createApp());
    const { alarms, functions } = new Levelmatch(stack, 'Levelmatch');
    alarms.add('Mine', {
      summary: 'It broke.',
      runbook: 'Mine',
      metric: functions.api.metricErrors(),
      threshold: 1,
    });
    expect(JSON.stringify(all(Template.fromStack(stack), 'CloudWatch::Dashboard'))).toContain('AlarmsMine');
  });
});

describe('the idle cost', () => {
  it('is under $5 a stage', () => {
    for (const template of [plain, beta]) expect(idleCost(template.toJSON()).total).toBeLessThan(5);
  });

  it('prices each metric of an alarm, and each empty receive', () => {
    const Resources = {
      Queue: { Type: 'AWS::SQS::Queue', Properties: { FifoQueue: true } },
      Poller: {
        Type: 'AWS::Lambda::EventSourceMapping',
        Properties: { EventSourceArn: { 'Fn::GetAtt': ['Queue', 'Arn'] } },
      },
      Alarm: {
        Type: 'AWS::CloudWatch::Alarm',
        Properties: { Metrics: [{ Expression: 'a + b' }, { MetricStat: {} }, { MetricStat: {} }] },
      },
    };
    // 15 receives a minute for 730 hours are 657,000, at $0.50 a million.
    expect(idleCost({ Resources }).total).toBeCloseTo(0.3285 + 0.2);
  });

  it('is not given for a resource with no known price', () => {
    expect(() => idleCost({ Resources: { Key: { Type: 'AWS::KMS::Key' } } })).toThrow('AWS::KMS::Key');
  });
});
