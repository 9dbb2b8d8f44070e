/** What each thing that a request uses costs, in millionths of a dollar: us-east-1, on demand, no free tier. */
export const REQUEST_PRICES = {
  /** For each 512 KB of the request. */
  gatewayRequest: 1,
  byteToInternet: 0.09 / 1000,
  invocation: 0.2,
  gigabyteSecond: 13.3334,
  readUnit: 0.125,
  writeUnit: 0.625,
  /** For a month, with its backup. */
  storedKilobyte: 0.45,
  /** For each 64 KB. */
  fifoRequest: 0.5,
  standardRequest: 0.4,
  logByte: 0.5 / 1000,
} as const;

export const MICRODOLLARS = 1_000_000;
