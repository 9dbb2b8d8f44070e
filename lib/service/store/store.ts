import { ApiKeyStore } from './api-keys.ts';
import { ErasureStore } from './erasure.ts';
import { GameStore } from './games.ts';
import { GuestStore } from './guests.ts';
import { JournalStore } from './journals.ts';
import { LevelIndex } from './level-index.ts';
import { LevelStore } from './levels.ts';
import { LogStore } from './log.ts';
import { PlatformBoard } from './platforms.ts';
import { PlayerStore } from './players.ts';
import { purgeGame } from './purge.ts';
import { RebuildStore } from './rebuilds.ts';
import { RoundStore } from './rounds.ts';
import type { Table } from './table.ts';
import { TermStore } from './terms.ts';

/** The only code that knows the table's keys and items. */
export interface Store {
  games: GameStore;
  apiKeys: ApiKeyStore;
  players: PlayerStore;
  erasure: ErasureStore;
  log: LogStore;
  journals: JournalStore;
  levels: LevelStore;
  indexes: LevelIndex;
  terms: TermStore;
  rebuilds: RebuildStore;
  guests: GuestStore;
  rounds: RoundStore;
  board(uid: string, platform: string): PlatformBoard;
  purge(name: string, uid: string, deadline: number): Promise<boolean>;
}

export function createStore(table: Table): Store {
  const players = new PlayerStore(table);
  return {
    games: new GameStore(table),
    apiKeys: new ApiKeyStore(table),
    players,
    journals: new JournalStore(table, players),
    erasure: new ErasureStore(table),
    log: new LogStore(table),
    levels: new LevelStore(table),
    indexes: new LevelIndex(table),
    guests: new GuestStore(table),
    terms: new TermStore(table),
    rebuilds: new RebuildStore(table),
    rounds: new RoundStore(table),
    board: (uid, platform) => new PlatformBoard(table, uid, platform),
    purge: (name, uid, deadline) => purgeGame(table, name, uid, deadline),
  };
}
