import { group } from 'd3-array';
import { foldLabel } from '../fold-label.ts';

export type Answers = readonly (number | null)[];

/** One filled-in questionnaire, from a journal or a spreadsheet. */
export interface Response {
  player: string;
  version?: string | null | undefined;
  segment?: string | null | undefined;
  answers: Answers;
  receivedAt?: number | undefined;
}

/** One player's answers about each version that they played. */
export interface Respondent {
  segment: string;
  versions: Map<string, Answers>;
}

/** The answers that were given to these items, which count from 1. */
export function given(answers: Answers, items: readonly number[]): number[] {
  return items.map((item) => answers[item - 1]).filter((answer) => typeof answer === 'number');
}

/** Where a player answered twice about one version, the later stands: the last received, or else the last given. */
export function gatherRespondents(responses: Iterable<Response>): Respondent[] {
  const inOrder = [...responses].sort((a, b) => (a.receivedAt ?? 0) - (b.receivedAt ?? 0));
  return [...group(inOrder, ({ player }) => player).values()].flatMap((own) => {
    // A sheet may name the segment on one of a player's rows only, or number the players anew in each segment.
    const usual = own.map(({ segment }) => foldLabel(segment)).find(Boolean) ?? '';
    // The service's ids are real, so there a guest who names many segments is still one player.
    const isFromService = own.every(({ receivedAt }) => receivedAt !== undefined);
    return Array.from(
      group(own, ({ segment }) => (isFromService ? usual : foldLabel(segment) || usual)),
      ([segment, rows]) => ({
        segment,
        versions: new Map(rows.map(({ version, answers }) => [foldLabel(version), answers])),
      }),
    );
  });
}
