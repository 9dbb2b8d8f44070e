import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { NumberReader } from '../../../lib/analysis/table/numbers.ts';
import { TimeReader } from '../../../lib/analysis/table/times.ts';

describe('numbers', () => {
  test.each(['en-US', 'de-DE', 'fr-FR', 'de-CH', 'sv-SE'])('as %s formats them', (locale) => {
    const { format } = new Intl.NumberFormat(locale);
    const reader = new NumberReader(undefined, ';');
    reader.learn('n', format(0.5));
    fc.assert(
      fc.property(fc.integer(), fc.constantFrom(1, 10, 1000), (whole, scale) => {
        expect(reader.read('n', format(whole / scale))).toBe(whole / scale);
      }),
      { seed: 1 },
    );
  });

  test('1,234 needs evidence or an option', () => {
    expect(() => new NumberReader(undefined, ',').read('n', '1,234')).toThrow('--decimal');
    expect(new NumberReader('point', ',').read('n', '1,234')).toBe(1234);
    expect(new NumberReader('comma', ',').read('n', '1,234')).toBe(1.234);
    expect(new NumberReader(undefined, ',').read('n', '1.234')).toBe(1.234);
  });

  test.each(['0x10', 'Infinity', '1e999', '1,2,3', 'about 3', '#DIV/0!', true])('refuses %s', (cell) => {
    expect(() => new NumberReader(undefined, ',').read('n', cell)).toThrow('must be a number');
  });
});

describe('times', () => {
  test.each([
    ['2024-03-01', '2024-03-01T00:00:00Z'],
    ['2024/3/1 9:05', '2024-03-01T09:05:00Z'],
    ['2024-03-01 10:00:00.123456 UTC', '2024-03-01T10:00:00.123Z'],
    ['2024-03-01T10:00:00-0330', '2024-03-01T13:30:00Z'],
    ['2024-03-01 10:00:00+01', '2024-03-01T09:00:00Z'],
    ['1-Mar-24', '2024-03-01T00:00:00Z'],
    ['March 1st, 2024 12:05 am', '2024-03-01T00:05:00Z'],
    ['01.03.2024', '2024-03-01T00:00:00Z'],
    ['1709287200.5', '2024-03-01T10:00:00.500Z'],
    ['1709287200000', '2024-03-01T10:00:00Z'],
  ])('%s', (cell, iso) => {
    expect(new TimeReader(undefined).read('time', cell)).toBe(Date.parse(iso));
  });

  test.each(['2023-02-29', '2024-13-01', '2024-03-01 25:00', '1969-12-31', '10:00', '-5'])(
    'refuses %s',
    (cell) => {
      expect(() => new TimeReader(undefined).read('time', cell)).toThrow('must be a time');
    },
  );

  test('as JavaScript formats them', () => {
    const local = (locale) => (date) => date.toLocaleString(locale, { timeZone: 'UTC' });
    const spellings = [
      [undefined, (date) => date.toISOString()],
      [undefined, (date) => date.toUTCString()],
      [undefined, local('de-DE')],
      [undefined, local('ja-JP')],
      ['mdy', local('en-US')],
      ['dmy', local('en-GB')],
    ];
    fc.assert(
      fc.property(fc.nat(), fc.constantFrom(...spellings), (seconds, [order, spell]) => {
        expect(new TimeReader(order).read('time', spell(new Date(seconds * 1000)))).toBe(seconds * 1000);
      }),
      { seed: 1, numRuns: 500 },
    );
  });
});
