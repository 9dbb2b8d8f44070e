import { RemovalPolicy } from 'aws-cdk-lib';
import { type Attribute, AttributeType, BillingMode, ProjectionType, Table } from 'aws-cdk-lib/aws-dynamodb';
import type { Construct } from 'constructs';
import { INDEXES, PARTITION_KEY, SORT_KEY } from '../service/platform/layout.ts';
import { pinLogicalId } from './logical-id.ts';

const stringKey = (name: string): Attribute => ({ name, type: AttributeType.STRING });

export function createTable(scope: Construct, logicalId: string): Table {
  const table = new Table(scope, 'Table', {
    partitionKey: stringKey(PARTITION_KEY),
    sortKey: stringKey(SORT_KEY),
    billingMode: BillingMode.PAY_PER_REQUEST,
    pointInTimeRecoverySpecification: { pointInTimeRecoveryEnabled: true },
    deletionProtection: true,
    removalPolicy: RemovalPolicy.RETAIN,
  });
  for (const { name, partitionKey, sortKey, projected } of INDEXES) {
    table.addGlobalSecondaryIndex({
      indexName: name,
      partitionKey: stringKey(partitionKey),
      sortKey: stringKey(sortKey),
      ...(projected.length > 0
        ? { projectionType: ProjectionType.INCLUDE, nonKeyAttributes: projected }
        : { projectionType: ProjectionType.KEYS_ONLY }),
    });
  }
  pinLogicalId(table, logicalId);
  return table;
}
