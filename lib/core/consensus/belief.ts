import type { Crowd } from './crowd.ts';
import { hundredths } from './odds.ts';
import type { Question } from './settings.ts';
import type { Vote } from './vote.ts';

/** What a task's votes add up to. */
export interface Belief {
  votes: number;
  support: [label: string, weight: number][];
}

export interface Conclusion {
  answer: string;
  confidence: number;
}

export function addVote(belief: Belief | undefined, { answer, weight }: Vote): Belief {
  const support = new Map(belief?.support);
  support.set(answer, hundredths((support.get(answer) ?? 0) + weight));
  return { votes: (belief?.votes ?? 0) + 1, support: [...support].sort((a, b) => b[1] - a[1]).slice(0, 8) };
}

export function conclude({ labels }: Question, _crowd: Crowd | undefined, { support }: Belief): Conclusion {
  const [answer, best] = support[0] ?? ['', 0];
  const rest = (labels.length - support.length) * Math.exp(-best);
  return { answer, confidence: 1 / support.reduce((sum, [, weight]) => sum + Math.exp(weight - best), rest) };
}

/** How much the answers so far conflict, from 0 to 1. */
export function disagreement({ support }: Belief): number {
  const [first, second] = support;
  return first && second && first[1] > 0 ? second[1] / first[1] : 0;
}
