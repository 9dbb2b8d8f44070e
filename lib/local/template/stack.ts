import type { Statement } from '../aws/policy.ts';
import { MAX_MESSAGE_BYTES } from '../sqs/message.ts';
import { type Identity, identify, resolve, type Template } from './resolve.ts';

/** In the shape of DynamoDB's table description. */
export interface TableDefinition {
  TableName: string;
  KeySchema: unknown[];
  AttributeDefinitions: unknown[];
  GlobalSecondaryIndexes: { IndexName: string }[];
}

export interface QueueDefinition {
  name: string;
  arn: string;
  fifo: boolean;
  deduplicatesByContent: boolean;
  deduplicatesByGroup: boolean;
  visibilitySeconds: number;
  delaySeconds: number;
  maxMessageBytes: number;
  redrive: { arn: string; maxReceives: number } | undefined;
}

export interface FunctionDefinition {
  bundle: string;
  arn: string;
  timeoutSeconds: number;
  memoryMegabytes: number;
  environment: Record<string, string>;
  statements: Statement[];
}

export interface TriggerDefinition {
  queue: string;
  bundle: string;
  batchSize: number;
  windowSeconds: number;
  maxConcurrency: number;
  reportsFailures: boolean;
}

export interface Throttle {
  ThrottlingRateLimit: number;
  ThrottlingBurstLimit: number;
}

export interface RouteDefinition {
  key: string;
  bundle: string;
  throttle?: Throttle | undefined;
}

export interface Stack {
  table: TableDefinition;
  queues: QueueDefinition[];
  functions: FunctionDefinition[];
  triggers: TriggerDefinition[];
  routes: RouteDefinition[];

  adminSecret: { arn: string; length: number };
}

interface PolicyDocument {
  PolicyDocument: { Statement: Statement[] };
}

/** The properties that matter locally, by resource type. */
interface PropertiesByType {
  'AWS::DynamoDB::Table': Omit<TableDefinition, 'TableName'>;
  'AWS::DynamoDB::GlobalTable': Omit<TableDefinition, 'TableName'>;
  'AWS::SQS::Queue': {
    FifoQueue?: boolean;
    ContentBasedDeduplication?: boolean;
    DeduplicationScope?: string;
    VisibilityTimeout?: number;
    DelaySeconds?: number;
    MaximumMessageSize?: number;
    RedrivePolicy?: { deadLetterTargetArn: string; maxReceiveCount: number };
  };
  'AWS::SecretsManager::Secret': { GenerateSecretString?: { PasswordLength?: number } };
  'AWS::IAM::Role': { Policies?: PolicyDocument[] };
  'AWS::IAM::Policy': PolicyDocument & { Roles?: string[] };
  'AWS::IAM::ManagedPolicy': PolicyDocument & { Roles?: string[] };
  'AWS::Lambda::Function': {
    Role: string;
    Timeout?: number;
    MemorySize?: number;
    Environment?: { Variables?: Record<string, string> };
  };
  'AWS::Lambda::EventSourceMapping': {
    EventSourceArn: string;
    FunctionName: string;
    BatchSize?: number;
    MaximumBatchingWindowInSeconds?: number;
    ScalingConfig?: { MaximumConcurrency?: number };
    FunctionResponseTypes?: string[];
  };
  'AWS::ApiGatewayV2::Api': object;
  'AWS::ApiGatewayV2::Stage': { DefaultRouteSettings?: Throttle; RouteSettings?: Record<string, Throttle> };
  'AWS::ApiGatewayV2::Integration': { IntegrationUri: string };
  'AWS::ApiGatewayV2::Route': { RouteKey: string; Target: string };
}

type Found<Type extends keyof PropertiesByType> = PropertiesByType[Type] & { id: string; identity: Identity };
type Find = <Type extends keyof PropertiesByType>(type: Type) => Found<Type>[];

const BUNDLE_METADATA = 'levelmatch:bundle';

function required<Value>(value: Value | undefined, what: string): Value {
  if (value === undefined) throw new Error(`The template has no ${what}`);
  return value;
}

function readTable(find: Find): TableDefinition {
  const [found] = [...find('AWS::DynamoDB::Table'), ...find('AWS::DynamoDB::GlobalTable')];
  const { id, KeySchema, AttributeDefinitions, GlobalSecondaryIndexes = [] } = required(found, 'table');
  return { TableName: id, KeySchema, AttributeDefinitions, GlobalSecondaryIndexes };
}

function readQueue(queue: Found<'AWS::SQS::Queue'>): QueueDefinition {
  const redrive = queue.RedrivePolicy;
  return {
    name: queue.identity.QueueName as string,
    arn: queue.identity.Arn as string,
    fifo: queue.FifoQueue ?? false,
    deduplicatesByContent: queue.ContentBasedDeduplication ?? false,
    deduplicatesByGroup: queue.DeduplicationScope === 'messageGroup',
    visibilitySeconds: queue.VisibilityTimeout ?? 30,
    delaySeconds: queue.DelaySeconds ?? 0,
    maxMessageBytes: queue.MaximumMessageSize ?? MAX_MESSAGE_BYTES,
    redrive: redrive && { arn: redrive.deadLetterTargetArn, maxReceives: redrive.maxReceiveCount },
  };
}

function readStatements(find: Find, roleArn: string): Statement[] {
  const role = required(
    find('AWS::IAM::Role').find(({ id }) => roleArn === `${id}.Arn`),
    `role ${roleArn}`,
  );
  const attached = [...find('AWS::IAM::Policy'), ...find('AWS::IAM::ManagedPolicy')].filter(({ Roles }) =>
    Roles?.includes(role.id),
  );
  return [...(role.Policies ?? []), ...attached].flatMap((policy) => policy.PolicyDocument.Statement);
}

/** What the runtime must provide for `template`, with CloudFormation's defaults. Queue URLs are on `endpoint`. */
export function readStack(template: Template, endpoint: string): Stack {
  const find: Find = <Type extends keyof PropertiesByType>(type: Type) =>
    Object.entries(template.Resources)
      .filter(([, resource]) => resource.Type === type)
      .map(([id, resource]): Found<Type> => {
        // A function's code comes from its bundle, wherever the template has put it.
        const { Code: _, ...properties } = resource.Properties ?? {};
        const resolved = resolve(properties, template, endpoint) as PropertiesByType[Type];
        return { ...resolved, id, identity: identify(id, resource, endpoint) };
      });

  const bundleById = (id: string): string | undefined =>
    template.Resources[id]?.Metadata?.[BUNDLE_METADATA] as string | undefined;
  const bundleOf = (nameOrArn: string): string =>
    required(bundleById(nameOrArn.replace(/.*:/, '')), `bundle for ${nameOrArn}`);
  const integrations = new Map(
    find('AWS::ApiGatewayV2::Integration').map(({ id, IntegrationUri }) => [
      `integrations/${id}`,
      IntegrationUri,
    ]),
  );
  const [stage] = find('AWS::ApiGatewayV2::Stage');
  const secret = required(find('AWS::SecretsManager::Secret')[0], 'admin secret');

  return {
    table: readTable(find),
    queues: find('AWS::SQS::Queue').map(readQueue),
    functions: find('AWS::Lambda::Function')
      .filter(({ id }) => bundleById(id))
      .map((lambda) => ({
        bundle: bundleOf(lambda.id),
        arn: lambda.identity.Arn as string,
        timeoutSeconds: lambda.Timeout ?? 3,
        memoryMegabytes: lambda.MemorySize ?? 128,
        environment: lambda.Environment?.Variables ?? {},
        statements: readStatements(find, lambda.Role),
      })),
    triggers: find('AWS::Lambda::EventSourceMapping').map((mapping) => ({
      queue: mapping.EventSourceArn.replace(/.*:/, ''),
      bundle: bundleOf(mapping.FunctionName),
      batchSize: mapping.BatchSize ?? 10,
      windowSeconds: mapping.MaximumBatchingWindowInSeconds ?? 0,
      maxConcurrency: mapping.ScalingConfig?.MaximumConcurrency ?? Number.POSITIVE_INFINITY,
      reportsFailures: mapping.FunctionResponseTypes?.includes('ReportBatchItemFailures') ?? false,
    })),
    routes: find('AWS::ApiGatewayV2::Route').map(({ RouteKey, Target }) => ({
      key: RouteKey,
      bundle: bundleOf(required(integrations.get(Target), Target)),
      throttle: stage?.RouteSettings?.[RouteKey] ?? stage?.DefaultRouteSettings,
    })),

    adminSecret: { arn: secret.identity.Ref, length: secret.GenerateSecretString?.PasswordLength ?? 32 },
  };
}
