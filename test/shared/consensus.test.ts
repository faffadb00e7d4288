import fc from 'fast-check';
import { expect, test } from 'vitest';
import { settle } from '../../shared/annotation/settle.ts';
import { handOut, secondsSpent } from '../../shared/annotation/study.ts';
import { vote } from '../../shared/annotation/vote.ts';
import { BUILT_IN } from '../../shared/layers.ts';
import { EMPTY, sameMask, unionAll } from '../../shared/masks/mask.ts';
import { codeFor, isFreeCode } from '../../shared/ownLayers.ts';
import { anyMask, GRID, maskOf, pixelsOf, rectangle } from '../support/masks.ts';

const boxes = (size: typeof GRID, ...all: number[][]) =>
  unionAll(all.map(([x, y, width, height]) => rectangle(x, y, width, height, size)));

test('a majority vote marks the pixels that at least half do', () => {
  fc.assert(
    fc.property(fc.array(anyMask, { minLength: 1, maxLength: 6 }), (masks) => {
      const all = masks.map((mask) => pixelsOf(mask));
      const won = all[0].map((_, i) => 2 * all.filter((pixels) => pixels[i]).length >= masks.length);
      expect(vote(masks, 'majority', GRID.width * GRID.height)).toEqual(maskOf(won));
    }),
  );
});

test('STAPLE gives what SimpleITK 2.6 does, where a majority does not', () => {
  const size = { width: 32, height: 16 };
  // prettier-ignore
  const masks = [
    [[2, 2, 10, 6], [20, 3, 3, 3]],
    [[3, 2, 10, 7], [20, 3, 3, 3], [26, 10, 3, 4]],
    [[4, 4, 4, 3]],
    [[0, 0, 15, 10], [26, 10, 3, 4], [18, 12, 5, 2]],
    [[4, 3, 5, 4]],
  ].map((each) => boxes(size, ...each));
  const reference = [
    66, 77, 98, 109, 116, 119, 130, 141, 148, 151, 162, 173, 180, 183, 194, 205, 226, 237, 259, 269, 346, 349,
    378, 381, 410, 413, 442, 445,
  ];
  expect([...vote(masks, 'staple', 512)]).toEqual(reference);
  expect([...vote(masks, 'majority', 512)]).not.toEqual(reference);
});

test('STAPLE keeps what all agree on, whatever that is', () => {
  fc.assert(fc.property(anyMask, (mask) => sameMask(vote([mask, mask, mask], 'staple', 78), mask)));
});

test('outlines and specks are voted on; a large lesion, a class or the only lesion goes to a person', () => {
  const photo = { width: 200, height: 100 };
  const voting = { method: 'majority', table: BUILT_IN, photo, discDiameter: 60, smallest: 1 / 12 } as const;
  const shared = [10, 10, 9, 9];
  const wider = [9, 9, 12, 12];
  const speck = [40, 10, 2, 2];
  const large = [60, 10, 8, 8];
  const either = [90, 10, 2, 2];
  const ballot = (layer: string, annotator: string, ...marked: number[][]) => ({
    layer,
    annotator,
    mask: boxes(photo, ...marked),
  });
  const ballots = [
    ballot('HE', 'A', shared, speck, either),
    ballot('HE', 'B', wider, large, either),
    ballot('HE', 'C', shared),
    ballot('MA', 'c', either),
    ballot('EX', 'A', speck),
    ballot('EX', 'B'),
    ballot('EX', 'C'),
  ];
  expect(settle('HE', ballots, voting)).toEqual({
    mask: boxes(photo, shared, either),
    settled: boxes(photo, wider, speck),
    disputes: [boxes(photo, large), boxes(photo, either)],
    small: 1,
  });
  expect(settle('EX', ballots, voting)).toMatchObject({ mask: EMPTY, disputes: [boxes(photo, speck)] });
});

test('photos are handed out evenly, with the overlap asked for, and only once', () => {
  fc.assert(
    fc.property(
      fc.nat(40),
      fc.integer({ min: 1, max: 5 }),
      fc.integer({ min: 1, max: 5 }),
      fc.nat(100),
      (count, staff, wanted, percent) => {
        const names = ['A', 'B', 'C', 'D', 'E'].slice(0, staff);
        const overlap = { people: Math.min(staff, wanted), percent };
        const teams = handOut(
          Array.from({ length: count }, () => []),
          names,
          overlap,
        );
        const loads = names.map((name) => teams.filter((team) => team.includes(name)).length);
        expect(Math.max(...loads) - Math.min(...loads)).toBeLessThanOrEqual(1);
        expect(teams.flat()).toHaveLength(count + (overlap.people - 1) * Math.ceil((count * percent) / 100));
        expect(
          handOut(
            teams,
            names.map((name) => name.toLowerCase()),
            overlap,
          ).flat(),
        ).toEqual([]);
      },
    ),
  );
});

test('a break between edits counts as two minutes', () => {
  expect(secondsSpent(['10:00:30', '10:00:00', '14:00:00'].map((time) => `2026-01-01T${time}Z`))).toBe(150);
});

test('any name gives a layer a code that files can carry', () => {
  fc.assert(fc.property(fc.string({ unit: 'grapheme' }), (name) => isFreeCode(codeFor(name))));
  expect(['new vessels', 'Cysts', 'os'].map(codeFor)).toEqual([
    'NV',
    'CYSTS',
    expect.stringMatching(/^OS...$/),
  ]);
});
