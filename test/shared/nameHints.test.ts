import fc from 'fast-check';
import { expect, test } from 'vitest';
import { calendarDay } from '../../shared/calendar.ts';
import { nameHints } from '../../shared/screening/nameHints.ts';

const DAY = '2026-03-04';

test.each([
  ['0047-OD-1.jpg', '0047', 'right', null],
  ['0048OD.jpg', '0048', 'right', null],
  ['0049.OD.jpg', '0049', 'right', null],
  ['0049.OS', '0049', 'left', null],
  ['0050(OS).jpg', '0050', 'left', null],
  ['OS_0051.jpg', '0051', 'left', null],
  ['OD-0051.jpg', '0051', 'right', null],
  ['0045_LE.jpg', '0045', 'left', null],
  ['0056_OD_red_free.jpg', '0056', 'right', null],
  ['0057_OS_re-take.jpg', '0057', 'left', null],
  ['0042_20260304_101530_Color_L_001.jpg', '0042', 'left', DAY],
  ['0043_20260304101500_R_CR2.jpg', '0043', 'right', DAY],
  ['20260304_101500_0042_OD.jpg', '0042', 'right', DAY],
  ['0042_20120304_101500_OD.jpg', '0042', 'right', '2012-03-04'],
  ['20051019_38557_0100_PP.tif', null, null, '2005-10-19'],
  ['0042/visit1/OD_1.jpg', '0042', 'right', null],
  ['0042/2026/03/04/IMG_1.jpg', '0042', null, DAY],
  ['Ann Lee/left eye.jpg', 'Ann_Lee', 'left', null],
  // Dates of birth, and numbers that only look like dates.
  ['Test_Ann_19610203_0044_20260304_101500_OD.jpg', 'Test_Ann_19610203_0044', 'right', DAY],
  ['Test_Ann_20160203_20260304_OD.jpg', 'Test_Ann_20160203', 'right', DAY],
  ['Test_Ann_20030203_OD.jpg', 'Test_Ann_20030203', 'right', null],
  ['Test_Ann_19610203/20260304/IMG_1.jpg', 'Test_Ann_19610203', null, DAY],
  ['AB20260304_OD.jpg', 'AB20260304', 'right', null],
  ['0042_20260231_OD.jpg', '0042_20260231', 'right', null],
  // Family names and initials.
  ['Le_Van_An_01.jpg', null, null, null],
  ['0055_LE_VAN_AN.jpg', null, null, null],
  ['Smith_L_0052.jpg', null, null, null],
  ['Nguyen_Le_0055_OD.jpg', 'Nguyen_Le_0055', 'right', null],
  ['Le/IMG_1.jpg', 'Le', null, null],
  ['0042_left_OD.png', null, null, null],
])('%s', (name, patient, eye, date) => {
  expect(nameHints(name)).toMatchObject({ patient, eye, date });
});

test.each([
  ['fundus_left_0062.jpg', 'fundus_left_0063.jpg'],
  ['study1_left_0001.jpg', 'study1_left_0002.jpg'],
  ['clinic_left_Smith.jpg', 'clinic_left_Jones.jpg'],
  ['Smith_R_0053.jpg', 'Smith_R_0054.jpg'],
  ['Tuesday/Smith_L.jpg', 'Tuesday/Jones_L.jpg'],
  ['Tuesday/OD_0051.jpg', 'Tuesday/OD_0052.jpg'],
  ['Test_Ann_19610203_OD.jpg', 'Test_Ann_19720304_OD.jpg'],
  ['Smith L/IMG_1.jpg', 'Smith R/IMG_1.jpg'],
  ['0042/1_left.jpg', '0043/1_left.jpg'],
  ['0042/1/IMG_1.jpg', '0043/1/IMG_1.jpg'],
  ['0042/04-03-2026/IMG_1.jpg', '0043/04-03-2026/IMG_1.jpg'],
  ['scanner_20260304_101500_OD.jpg', 'scanner_20260304_103000_OD.jpg'],
])('%s and %s are not taken for one person', (...names) => {
  const [a, b] = names.map((name) => nameHints(name).patient);
  expect(a === null || a !== b, String(a)).toBe(true);
});

test('wherever the number stands, it joins its two eyes and parts two patients', () => {
  const number = fc.integer({ min: 21, max: 99_999 }).map((n) => String(n).padStart(4, '0'));
  const layout = fc.constantFrom('N~E', 'E~N', 'fundus~E~N', 'N~E~1', 'N~20260304~E', 'N/E', 'Lee~N~E');
  const words = fc.constantFrom(['OD', 'OS'], ['right', 'left'], ['R', 'L']);
  fc.assert(
    fc.property(
      number,
      number,
      layout,
      fc.constantFrom('_', ' '),
      words,
      (a, b, form, gap, [right, left]) => {
        const read = (n: string, eye: string) =>
          nameHints(`${form.replace('E', eye).replace('N', n).replaceAll('~', gap)}.jpg`);
        expect([read(a, right).eye, read(a, left).eye]).toEqual(['right', 'left']);
        expect(read(a, right).patient).toContain(a);
        expect(read(a, right).patient === read(b, left).patient).toBe(a === b);
        expect(read(a, right).patient).toBe(read(a, left).patient);
      },
    ),
  );
});

test('only the days of the calendar are dates', () => {
  expect(calendarDay('2024', '02', '29')).toBe('2024-02-29');
  for (const day of ['2026-02-29', '0000-00-00', '0001-01-01', '2026-13-01'])
    expect(calendarDay(...(day.split('-') as [string, string, string]))).toBeNull();
});
