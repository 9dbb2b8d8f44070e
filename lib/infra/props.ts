import { Token } from 'aws-cdk-lib';
import { RetentionDays } from 'aws-cdk-lib/aws-logs';
import type { Node } from 'constructs';
import * as z from 'zod';
import { describeIssues } from '../core/input.ts';

export interface LevelmatchProps {
  /** Such as `beta`. It tags every resource, and names the stack that a checkout deploys. */
  readonly stage?: string;
  /** Gets every alarm, once it has confirmed the subscription. */
  readonly alertEmail?: string;
  /**
   * What admitted requests may cost in a calendar month (UTC), at us-east-1 prices. Past it, intake answers 429.
   * @default 20
   */
  readonly monthlyBudgetDollars?: number;
  /**
   * The gateway's throttle, for each route. Bursts of twice as many pass.
   * @default 50
   */
  readonly requestsPerSecond?: number;
  /**
   * The throttle on creating guests. Bursts of twenty times as many pass, so that a class can start together.
   * @default 2
   */
  readonly guestsPerSecond?: number;
  /**
   * One of the periods that CloudWatch offers.
   * @default 30
   */
  readonly logRetentionDays?: number;
  /**
   * Of each function, though `rate-levels` never has less than 512. A new account refuses more than 3,008.
   * @default 512
   */
  readonly memoryMegabytes?: number;
  /**
   * How many `rate-players` may run at once. The default leaves room for `api` in a new account, which may run only
   * ten functions at a time. Raise it with the account's quota.
   * @default 4
   */
  readonly consumerConcurrency?: number;
  /** Serves the API under this name too. It needs `certificateArn`, and a DNS record that you add. */
  readonly domainName?: string;
  /** An ACM certificate for `domainName`, in the stack's Region. */
  readonly certificateArn?: string;
  /** The name of a table to use in place of the construct's own, such as one restored from a backup. */
  readonly existingTable?: string;
  /** Turns on exports to S3 and Athena: the changes are exported this often, from 1 to 24 hours. */
  readonly exportEveryHours?: number;
  /**
   * How often the whole table is exported, up to 30 days.
   * @default 7
   */
  readonly fullExportEveryDays?: number;
  /**
   * When exports and query results are deleted. It must exceed `fullExportEveryDays` by two or more.
   * @default 14
   */
  readonly exportRetentionDays?: number;
  /** The name or ARN of a managed policy that bounds every role. */
  readonly permissionsBoundary?: string;
  /**
   * Starts the logical ids of the table, queues, secret, API and outputs. Two services in one stack
   * need different prefixes. Changing it after a deployment replaces the table with an empty one.
   *
   * @default 'Levelmatch'
   */
  readonly logicalIdPrefix?: string;
}

const RETENTION_DAYS = Object.values(RetentionDays).filter(Number.isFinite);

/** Context from the command line is always text. */
const numeric = <Schema extends z.ZodType>(schema: Schema): z.ZodPreprocess<Schema> =>
  z.preprocess(
    (value) => (typeof value === 'string' && /^[\d.]+$/.test(value) ? Number(value) : value),
    schema,
  );

/** A value that is only known at deployment cannot be checked. */
const text = (pattern: RegExp, rule: string): z.ZodOptional<z.ZodString> =>
  z
    .string()
    .refine((value) => Token.isUnresolved(value) || pattern.test(value), `must be ${rule}`)
    .optional();

const shape = {
  stage: z
    .string()
    .regex(/^[a-z0-9][a-z0-9-]{0,19}$/i, 'must be 1 to 20 letters, digits and hyphens')
    .optional(),
  alertEmail: text(z.regexes.html5Email, 'one email address'),
  monthlyBudgetDollars: numeric(z.number().min(1).max(1_000_000)).default(20),
  requestsPerSecond: numeric(z.number().min(1).max(10_000)).default(50),
  guestsPerSecond: numeric(z.number().positive().max(10_000)).default(2),
  logRetentionDays: numeric(
    z.number().refine((days) => RETENTION_DAYS.includes(days), `must be one of ${RETENTION_DAYS.join(', ')}`),
  ).default(30),
  memoryMegabytes: numeric(z.int().min(256).max(10_240)).default(512),
  consumerConcurrency: numeric(z.int().min(2).max(1000)).default(4),
  domainName: text(/^([a-z0-9]([a-z0-9-]*[a-z0-9])?\.)+[a-z][a-z0-9-]+$/, 'a host name in lower case'),
  certificateArn: text(/^arn:[\w-]+:acm:[\w-]+:\d{12}:certificate\/.+$/, "an ACM certificate's ARN"),
  existingTable: text(/^[\w.-]{3,255}$/, "a table's name, not its ARN"),
  exportEveryHours: numeric(z.int().min(1).max(24)).optional(),
  fullExportEveryDays: numeric(z.int().min(1).max(30)).default(7),
  exportRetentionDays: numeric(z.int().max(3650)).default(14),
  permissionsBoundary: text(
    /^(arn:[\w-]+:iam::\w+:policy\/)?[\w+=,.@/-]+$/,
    "a managed policy's name or ARN",
  ),
  logicalIdPrefix: z
    .string()
    .regex(/^[a-z][a-z0-9]{0,39}$/i, 'must be 1 to 40 letters and digits, starting with a letter')
    .default('Levelmatch'),
} satisfies Record<keyof LevelmatchProps, z.ZodType>;

const propsSchema = z
  .strictObject(shape)
  .refine(({ domainName, certificateArn }) => (domainName === undefined) === (certificateArn === undefined), {
    error: 'domainName and certificateArn: give both or neither',
  })
  .refine(({ exportRetentionDays, fullExportEveryDays }) => exportRetentionDays >= fullExportEveryDays + 2, {
    error:
      'exportRetentionDays: must exceed fullExportEveryDays by 2 or more, or the export in use would expire',
  });

export type ResolvedProps = z.output<typeof propsSchema>;

/** Fills in the defaults, or throws an error that names each bad prop. */
export function resolveProps(props: unknown): ResolvedProps {
  const { data, error } = propsSchema.safeParse(props);
  if (error) throw new Error(`Bad levelmatch props: ${describeIssues(error)}`);
  return data;
}

/** Each prop is the context key of the same name, from `cdk.json` or `-c NAME=VALUE`. */
export function propsFromContext(node: Node): LevelmatchProps {
  return resolveProps(Object.fromEntries(Object.keys(shape).map((name) => [name, node.tryGetContext(name)])));
}
