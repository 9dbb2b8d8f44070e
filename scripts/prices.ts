// On demand in us-east-1, before any free tier, from 2026 price guides. Check them against your own Region's.
export { MICRODOLLARS, REQUEST_PRICES } from '../lib/service/platform/prices.ts';

/** Dollars a month. */
export const MONTHLY_PRICES = {
  secret: 0.4,
  dashboard: 3,
  /** For each metric that an alarm reads. */
  alarmMetric: 0.1,
  /** Prorated by the hours in which it gets a value. */
  customMetric: 0.3,
} as const;
