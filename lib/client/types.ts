import type { NextReply, NextRequest, Offer as ServedOffer } from '../core/selection/reply.ts';
import type { Observed } from '../core/waves/rule.ts';
import type { WaveContext, WaveRules, WaveState } from '../core/waves/types.ts';

/** One attempt at a level. */
export interface Outcome {
  level: string;
  /** `done` is finished with no right answer. */
  result: 'win' | 'loss' | 'skip' | 'done';
  /** Made for you if you leave it out. */
  id?: string;
  /** Partial credit, from 0 to 1. */
  credit?: number;
  /** ISO 8601, or milliseconds since 1970. By default, when it was reported. */
  time?: string | number;
  seconds?: number;
  moves?: number;
  score?: number;
  /** A label, sent with the result `done`. */
  answer?: string;
  /** Why the level was offered, for the log. Filled in for you if this client got the offer. */
  reason?: ServedOffer['reason'];
  /** Tries and successes by gameplay component. */
  components?: Record<string, { tries: number; successes: number }>;
  /** Any JSON up to 4 KiB. */
  data?: unknown;
}

/** All that `POST /next` takes besides the player and their outcomes. Ask for a `count` to have levels in hand offline. */
export type NextOptions = Omit<NextRequest, 'player'>;

export interface Offer<Data = unknown> extends ServedOffer {
  data: Data;
}

export interface Next<Data = unknown> extends NextReply {
  /** Empty when there is nothing to serve, and `empty` then says why. */
  levels: Offer<Data>[];
  /** For answers to gold levels in a pool with `showVerdict`, once each. */
  verdicts?: { id: string; level: string; result: 'win' | 'loss'; gold: string }[];
}

export interface WaveOptions extends WaveContext {
  /** The player agrees to take part in an experiment. */
  consent?: boolean | undefined;
}

/** Adapts one player's difficulty from wave to wave, with no network. */
export interface Waves {
  readonly rules: WaveRules;
  /** Its `difficulty` and `variables` are those of the coming wave, in every tab. */
  readonly state: WaveState;
  /** Gives the state for the next wave, and saves this one to be sent. It throws for a trait that the game lacks, or one outside 0 to 1. */
  finish(traits: Observed): WaveState;
  /** Begins the next playthrough, in the other version if they alternate. */
  playAgain(): WaveState;
}

/** One filled-in CEGE questionnaire. */
export interface Survey {
  /** All 38, each from 1 to 7, or null if unanswered. */
  answers: (number | null)[];
  /** By default, those of the player's last wave. */
  version?: string;
  segment?: string;
}

export interface Guest {
  player: string;
  /** Restores this guest on another device. Whoever has it can play as them. */
  recoveryCode: string;
}

/** The part of Web Storage that the client uses. */
export interface KeyValueStorage {
  readonly length: number;
  key(index: number): string | null;
  getItem(key: string): string | null;
  setItem(key: string, value: string): void;
  removeItem(key: string): void;
}

export interface ClientOptions {
  /** The service's address, without `/v1`. */
  url: string;
  game: string;
  /** A `public` key, or with `player` a `server` key. */
  key: string;
  /** Acts for this player and creates no guest. For code that players cannot read. */
  player?: string;
  /** Holds the guest and the outbox. By default `localStorage`, or memory where there is none. */
  storage?: KeyValueStorage;
  /** An outcome was refused for good, and has left the outbox. By default, logged. */
  onRejected?(outcome: Outcome, reason: string): void;
  /** Storage failed, or a send in the background did and will be tried again, or a wave or a survey was refused. By default, logged. */
  onError?(error: unknown): void;
  /** The number of outcomes that the service has yet to accept has changed. */
  onPending?(pending: number): void;
  fetch?: typeof fetch;
}

export interface Client<Data = unknown> {
  /**
   * Reports an outcome, if given, and gets what to play next. If this rejects, the outcome is still in the
   * outbox: do not report it again.
   */
  next(outcome?: Outcome, options?: NextOptions): Promise<Next<Data>>;
  /** Saves an outcome, to be sent in the background, and gives its id. */
  report(outcome: Outcome): string;
  /** Resolves once the service has accepted or rejected everything in the outbox, waves and answers too. */
  flush(): Promise<void>;
  /**
   * Sends the waves that are waiting, and gets the game's rules and the player's state to adapt with. If the
   * service is away or slow, it starts from what this device last knew.
   */
  startWaves(options?: WaveOptions): Promise<Waves>;
  /** Saves a questionnaire and sends it. If this rejects, it is sent later: do not answer again. */
  answer(survey: Survey): Promise<void>;
  /** The number of outcomes that the service has yet to accept. */
  pending(): number;
  /** This device's guest, created if need be. */
  guest(): Promise<Guest>;
  /** Becomes the guest who has this code. The present guest's outbox is sent first. */
  recover(recoveryCode: string): Promise<Guest>;
  /** Links an OpenID Connect account to this guest. */
  link(idToken: string): Promise<void>;
  /** Becomes the guest whom this account is linked to. The present guest's outbox is sent first. */
  signIn(idToken: string): Promise<Guest>;
  /** Calls any other route of the game, such as `/rounds/averages?player=…`, with this player's credential. */
  call<Reply>(method: string, path: string, body?: object): Promise<Reply>;
  /** Stops sending in the background. The outbox stays in storage. */
  close(): void;
}
