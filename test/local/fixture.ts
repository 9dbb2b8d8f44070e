import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { DynamoDB } from '@aws-sdk/client-dynamodb';
import { SQS } from '@aws-sdk/client-sqs';
import { onTestFinished } from 'vitest';
import { type RuntimeOptions, startRuntime } from '../../lib/local/runtime.ts';

process.env.AWS_EC2_METADATA_DISABLED = 'true';
process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED = 'true';

export const arnOf = (id) => ({ 'Fn::GetAtt': [id, 'Arn'] });
export const queue = (Properties = {}) => ({ Type: 'AWS::SQS::Queue', Properties });

export function temporaryFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'levelmatch-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

const keys = (hash, range) => [
  { AttributeName: hash, KeyType: 'HASH' },
  { AttributeName: range, KeyType: 'RANGE' },
];
const index = (name) => ({
  IndexName: name,
  KeySchema: keys('lane', name),
  Projection: { ProjectionType: 'KEYS_ONLY' },
});

// Gives back its event and environment, and misbehaves on request. `seen` holds the queue batches it was given.
const PROBE = `
const seen = [];
let [running, most] = [0, 0];
export async function handler(event, context) {
  if (event.Records) {
    seen.push(event.Records);
    if (event.Records.some(({ body }) => body === 'throw')) throw new Error('asked to throw');
    if (event.Records.some(({ body }) => body === 'hold')) await new Promise((done) => (globalThis.release ??= []).push(done));
    const failed = event.Records.filter(({ body }) => body === 'fail' || body === 'misname');
    return { batchItemFailures: failed.map(({ body, messageId }) => ({ itemIdentifier: body === 'fail' ? messageId : 'x' })) };
  }
  const act = event.queryStringParameters?.act;
  if (act === 'throw') throw new Error('asked to throw');
  if (act === 'exit') process.exit(3);
  if (act === 'spin') for (;;);
  if (act === 'crowd') {
    most = Math.max(most, ++running);
    await new Promise((done) => setTimeout(done, 100));
    running--;
    return { most };
  }
  if (act === 'huge') return { statusCode: 200, body: 'x'.repeat(7_000_000) };
  if (act === 'release') for (const done of globalThis.release.splice(0)) done();
  if (act === 'log') { console.log('routine'); console.warn('worrying'); }
  if (act === 'reply') return { statusCode: 418, headers: { 'x-tea': 'yes' }, body: btoa('short'), isBase64Encoded: true };
  return { event, seen, env: process.env, remaining: context.getRemainingTimeInMillis() };
}`;

/** A build of one probe function, a table and some queues; `resources` adds to its template. */
export function probeBuild({ resources = {}, statements = [], routes = ['$default'], timeout = 20 } = {}) {
  const redrive = (id) => ({ deadLetterTargetArn: arnOf(id), maxReceiveCount: 2 });
  const Resources = {
    Table: {
      Type: 'AWS::DynamoDB::Table',
      Properties: {
        KeySchema: keys('pk', 'sk'),
        AttributeDefinitions: ['pk', 'sk', 'lane', 'open', 'closed'].map((AttributeName) => ({
          AttributeName,
          AttributeType: 'S',
        })),
        GlobalSecondaryIndexes: [index('open'), index('closed')],
      },
    },
    Fifo: queue({ FifoQueue: true, ContentBasedDeduplication: true, RedrivePolicy: redrive('FifoDead') }),
    FifoDead: queue({ FifoQueue: true }),
    Standard: queue({ RedrivePolicy: redrive('StandardDead') }),
    StandardDead: queue(),
    Secret: {
      Type: 'AWS::SecretsManager::Secret',
      Properties: { GenerateSecretString: { PasswordLength: 40 } },
    },
    Role: { Type: 'AWS::IAM::Role' },
    Policy: {
      Type: 'AWS::IAM::Policy',
      Properties: { Roles: [{ Ref: 'Role' }], PolicyDocument: { Statement: statements } },
    },
    Probe: {
      Type: 'AWS::Lambda::Function',
      Metadata: { 'levelmatch:bundle': 'probe' },
      Properties: {
        Role: arnOf('Role'),
        Timeout: timeout,
        Environment: {
          Variables: {
            OUTCOMES_QUEUE_URL: { Ref: 'Fifo' },
            OUTCOMES_DEAD_LETTERS_URL: { Ref: 'FifoDead' },
            EVIDENCE_QUEUE_URL: { Ref: 'Standard' },
            EVIDENCE_DEAD_LETTERS_URL: { Ref: 'StandardDead' },
            ADMIN_SECRET_ARN: { Ref: 'Secret' },
          },
        },
      },
    },
    Integration: { Type: 'AWS::ApiGatewayV2::Integration', Properties: { IntegrationUri: arnOf('Probe') } },
    ...resources,
  };
  for (const [n, RouteKey] of routes.entries()) {
    const Target = { 'Fn::Join': ['', ['integrations/', { Ref: 'Integration' }]] };
    Resources[`Route${n}`] = { Type: 'AWS::ApiGatewayV2::Route', Properties: { RouteKey, Target } };
  }
  const build = temporaryFolder();
  mkdirSync(join(build, 'lambdas', 'probe'), { recursive: true });
  writeFileSync(join(build, 'lambdas', 'probe', 'index.mjs'), PROBE);
  writeFileSync(join(build, 'template.json'), JSON.stringify({ Resources }));
  return build;
}

export function clients({ endpoint, region, credentials }) {
  const config = { endpoint, region, credentials, maxAttempts: 1 };
  return { config, sqs: new SQS(config), dynamo: new DynamoDB(config) };
}

/** A runtime on a clock that only `advance` moves, stopped when the test ends. */
export async function startProbe(template = {}, options: RuntimeOptions = {}) {
  let time = 1_000_000;
  const logged = [];
  const runtime = await startRuntime({
    build: probeBuild(template),
    now: () => time,
    log: (text) => logged.push(text),
    ...options,
  });
  onTestFinished(runtime.stop);
  const { sqs, dynamo } = clients(runtime.aws);
  return {
    ...runtime,
    sqs,
    dynamo,
    logged,
    fifo: runtime.aws.outcomesQueue,
    standard: runtime.aws.evidenceQueue,
    advance: (seconds) => {
      time += seconds * 1000;
    },
    probe: async (path = '/', init = {}) => (await fetch(runtime.url + path, init)).json(),
    /** Visible, in flight and delayed. */
    async counts(QueueUrl) {
      const { Attributes } = await sqs.getQueueAttributes({ QueueUrl, AttributeNames: ['All'] });
      return ['', 'NotVisible', 'Delayed'].map((kind) =>
        Number(Attributes[`ApproximateNumberOfMessages${kind}`]),
      );
    },
  };
}
