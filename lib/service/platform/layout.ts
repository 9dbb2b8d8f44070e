import type { Ordering } from '../../core/selection/listing.ts';

// The table's shape, shared with the CDK construct. Every key is a string.
// CloudFormation adds one index per deployment, so changing this list is slow.

export const PARTITION_KEY = 'pk';
export const SORT_KEY = 'sk';

export interface IndexLayout {
  name: string;
  partitionKey: string;
  sortKey: string;
  /** Attributes copied beside the keys. None of them changes when a rating does. */
  projected: string[];
}

/** Lists a game's players, levels or keys. Its keys never change, so rating writes do not pay for it. */
export const LIST_INDEX: IndexLayout = {
  name: 'list',
  partitionKey: 'list',
  sortKey: PARTITION_KEY,
  projected: [],
};

/** Hold the levels that can be served, and no others. */
export const LEVEL_INDEXES: Record<Ordering, IndexLayout> = {
  rating: { name: 'byRating', partitionKey: 'lane', sortKey: 'byRating', projected: ['listing'] },
  results: { name: 'byResults', partitionKey: 'lane', sortKey: 'byResults', projected: ['listing'] },
  chance: { name: 'byChance', partitionKey: 'lane', sortKey: 'byChance', projected: ['listing'] },
};

/** Holds the gold levels and started tasks of each pool, by their group. */
export const GROUP_INDEX: IndexLayout = {
  name: 'byGroup',
  partitionKey: 'group',
  sortKey: PARTITION_KEY,
  projected: ['listing'],
};

export const INDEXES: IndexLayout[] = [LIST_INDEX, ...Object.values(LEVEL_INDEXES), GROUP_INDEX];
