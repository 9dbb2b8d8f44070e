import { count as counted } from '../../analysis/count.ts';

export { counted };
export const percent = (share: number): string => `${Math.round(share * 100)}%`;
export const whole = (value: number): string => value.toLocaleString('en', { maximumFractionDigits: 0 });
export const points = (rating: number): string => rating.toFixed(0);

/** Every figure says whether it is of the whole game. */
export function scope(count: number, noun: string, complete: boolean): string {
  return complete ? counted(count, noun) : `a sample of ${counted(count, noun)}`;
}
