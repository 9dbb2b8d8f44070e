// Keeps Athena's table up to date. It runs every few minutes and stores nothing of its own: the partitions say what
// is published, and asking DynamoDB again with the same token finds the export that is under way.
import {
  DescribeExportCommand,
  type DynamoDBClient,
  type ExportDescription,
  ExportTableToPointInTimeCommand,
  type ExportTableToPointInTimeInput,
} from '@aws-sdk/client-dynamodb';
import {
  CreatePartitionCommand,
  DeletePartitionCommand,
  GetPartitionsCommand,
  GetTableCommand,
  type GlueClient,
  type Partition,
  UpdatePartitionCommand,
} from '@aws-sdk/client-glue';
import { digest } from '../platform/digest.ts';
import { FULL_PERIOD, RAW_TABLE } from './athena.ts';

export interface ExportPlan {
  tableArn: string;
  bucket: string;
  /** The Glue database. */
  database: string;
  everyHours: number;
  fullEveryDays: number;
}

export interface ExportClients {
  dynamodb: Pick<DynamoDBClient, 'send'>;
  glue: Pick<GlueClient, 'send'>;
}

const HOUR = 3_600_000;
/** Point-in-time recovery trails the clock by about five minutes. */
const LAG = 10 * 60_000;

const periodOf = (partition: Partition): string => String(partition.Values?.[0]);

class Exporter {
  readonly #clients: ExportClients;
  readonly #plan: ExportPlan;
  readonly #table: { DatabaseName: string; TableName: string };

  constructor(clients: ExportClients, plan: ExportPlan) {
    this.#clients = clients;
    this.#plan = plan;
    this.#table = { DatabaseName: plan.database, TableName: RAW_TABLE };
  }

  async advance(now: number): Promise<void> {
    const { tableArn, everyHours, fullEveryDays } = this.#plan;
    const partitions = await this.#partitions();
    const full = partitions.find((partition) => periodOf(partition) === FULL_PERIOD);
    const windows = partitions
      .map(periodOf)
      .filter((period) => period !== FULL_PERIOD)
      .sort();
    const { series = '0', exportedAt = '', source } = full?.Parameters ?? {};
    if (source !== tableArn || now - Date.parse(exportedAt) >= fullEveryDays * 24 * HOUR)
      return this.#exportAll(Number(series) + 1, windows, full !== undefined);

    const from = new Date(windows.at(-1) ?? exportedAt);
    const to = new Date(from.getTime() + everyHours * HOUR);
    if (to.getTime() <= now - LAG) await this.#exportChanges(series, from, to);
  }

  async #exportAll(series: number, oldWindows: string[], replaces: boolean): Promise<void> {
    const { glue } = this.#clients;
    const prefix = `exports/${series}/full`;
    const done = await this.#export({ S3Prefix: prefix, ExportType: 'FULL_EXPORT' });
    if (!done) return;
    // Newest first, so that whenever this stops, what is published is the table as it once was.
    for (const period of oldWindows.toReversed())
      await glue.send(new DeletePartitionCommand({ ...this.#table, PartitionValues: [period] }));
    const id = done.ExportArn?.split('/').at(-1);
    const PartitionInput = {
      ...(await this.#partition(FULL_PERIOD, `${prefix}/AWSDynamoDB/${id}/data/`)),
      Parameters: {
        series: String(series),
        exportedAt: (done.ExportTime ?? (done.StartTime as Date)).toISOString(),
        source: this.#plan.tableArn,
      },
    };
    const input = { ...this.#table, PartitionInput };
    if (replaces)
      await glue.send(new UpdatePartitionCommand({ ...input, PartitionValueList: [FULL_PERIOD] }));
    else await glue.send(new CreatePartitionCommand(input));
  }

  async #exportChanges(series: string, from: Date, to: Date): Promise<void> {
    // Incremental exports under one prefix share a folder, where Athena would see an unfinished one.
    const prefix = `exports/${series}/${to.toISOString().replace(/[-:]|\.\d+/g, '')}`;
    const done = await this.#export({
      S3Prefix: prefix,
      ExportType: 'INCREMENTAL_EXPORT',
      IncrementalExportSpecification: { ExportFromTime: from, ExportToTime: to, ExportViewType: 'NEW_IMAGE' },
    });
    if (!done) return;
    const PartitionInput = await this.#partition(to.toISOString(), `${prefix}/AWSDynamoDB/data/`);
    await this.#clients.glue.send(new CreatePartitionCommand({ ...this.#table, PartitionInput }));
  }

  /** Starts the export unless it was started before, and gives it once it is complete. */
  async #export(what: Partial<ExportTableToPointInTimeInput>): Promise<ExportDescription | undefined> {
    const { dynamodb } = this.#clients;
    const { tableArn: TableArn, bucket: S3Bucket } = this.#plan;
    const request = { ...what, TableArn, S3Bucket, ExportFormat: 'DYNAMODB_JSON' } as const;
    const ClientToken = digest(32, TableArn, JSON.stringify(request));
    const started = await dynamodb.send(new ExportTableToPointInTimeCommand({ ...request, ClientToken }));
    const { ExportDescription: found } = await dynamodb.send(
      new DescribeExportCommand({ ExportArn: started.ExportDescription?.ExportArn }),
    );
    if (found?.ExportStatus === 'FAILED')
      throw new Error(`The export ${found.ExportArn} failed: ${found.FailureCode}: ${found.FailureMessage}`);
    return found?.ExportStatus === 'COMPLETED' ? found : undefined;
  }

  async #partitions(): Promise<Partition[]> {
    const all: Partition[] = [];
    let NextToken: string | undefined;
    do {
      const page = await this.#clients.glue.send(new GetPartitionsCommand({ ...this.#table, NextToken }));
      all.push(...(page.Partitions ?? []));
      NextToken = page.NextToken;
    } while (NextToken);
    return all;
  }

  async #partition(period: string, key: string): Promise<Pick<Partition, 'Values' | 'StorageDescriptor'>> {
    const { database, bucket } = this.#plan;
    const { Table } = await this.#clients.glue.send(
      new GetTableCommand({ DatabaseName: database, Name: RAW_TABLE }),
    );
    return {
      Values: [period],
      StorageDescriptor: { ...Table?.StorageDescriptor, Location: `s3://${bucket}/${key}` },
    };
  }
}

/** Starts the export that is due, or publishes it if it is complete. It throws if the export failed. */
export function advanceExports(clients: ExportClients, plan: ExportPlan, now: number): Promise<void> {
  return new Exporter(clients, plan).advance(now);
}
