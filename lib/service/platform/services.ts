import type { Lag } from './lag.ts';
import type { Queue } from './queue.ts';
import type { Table } from './table.ts';
import type { Telemetry } from './telemetry.ts';

export const QUEUE_NAMES = ['outcomes', 'evidence'] as const;
export type QueueName = (typeof QUEUE_NAMES)[number];

/** What a route or a consumer reaches AWS through. */
export interface Services extends Record<QueueName, Queue> {
  table: Table;
  deadLetters: Record<QueueName, Queue>;
  telemetry: Telemetry;
  lag: Lag;
  adminKey(): Promise<string>;
}
