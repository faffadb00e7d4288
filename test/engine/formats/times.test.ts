import { expect, test } from 'vitest';
import { readLabels } from '../../../electron/engine/formats/labels.ts';
import { scratch } from '../../support/files.ts';

async function booking(date: string, time = '') {
  using folder = scratch({ 'list.csv': `patient;date;time\n7;${date};${time}\n` });
  const [row] = (await readLabels(folder.path('list.csv'))).rows;
  return 'problem' in row ? row.problem : [row.labels.date, row.labels.time];
}

test.each([
  ['9:05', '09:05'],
  ['09.05', '09:05'],
  ['9h05', '09:05'],
  ['0905', '09:05'],
  ['14:30:00', '14:30'],
  ['2:30 PM', '14:30'],
  ['2.30 p.m.', '14:30'],
  ['12:10 am', '00:10'],
  ['2pm', '14:00'],
  ['09:00 - 09:15', '09:00'],
  ['0.378472222', '09:05'],
  ['0,5', '12:00'],
  ['1899-12-30T09:05', '09:05'],
  ['walk-in', undefined],
])('a booking at %s', async (cell, time) => {
  expect(await booking('2026-03-04', cell)).toEqual(['2026-03-04', time]);
});

test.each([
  ['2026-03-04 9:05', '09:05'],
  ['2026-03-04T14:30:00+01:00', '14:30'],
  ['4.3.2026 09.05', '09:05'],
  ['Mar 4, 2026, 2:30 PM', '14:30'],
  ['2026-03-04 00:00:00', undefined],
  ['04.03.2026', undefined],
])('the date %s gives its time too', async (cell, time) => {
  expect(await booking(cell)).toEqual(['2026-03-04', time]);
});

test.each(['25:00', '9.5', '9:5', '13:00 PM', '9'])('%s is no time of day', async (cell) => {
  expect(await booking('2026-03-04', cell)).toContain('is not a time of day');
});
