import { range } from 'd3-array';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { splitPhotos, type Splittable } from '../../../electron/engine/learning/split.ts';

const photo = (id: number, rest: Partial<Splittable> = {}): Splittable => ({
  id,
  hash: String((id * 7919) % 1009),
  ties: [`own ${id}`],
  imported: null,
  part: null,
  seen: false,
  stratum: 'well',
  ...rest,
});
const partsOf = (photos: Splittable[]) => photos.map(({ id }) => splitPhotos(photos).get(id)?.part);

const anyPhotos = fc
  .array(
    fc.record({
      ties: fc.tuple(
        fc.nat(25).map((n) => `patient ${n}`),
        fc.nat(60).map((n) => `picture ${n}`),
      ),
      imported: fc.constantFrom(null, null, null, 'train', 'validation', 'test'),
      seen: fc.nat(9).map((n) => n === 0),
      stratum: fc.constantFrom(null, 'well', 'ill'),
    }),
    { maxLength: 40, size: 'max' },
  )
  .map((all) => all.map((rest, id) => photo(id, rest)));

test('as a project grows, nothing held out is ever tied to anything that was trained on', () => {
  fc.assert(
    fc.property(anyPhotos, (all) => {
      const trained = new Set(all.filter(({ seen }) => seen));
      const kept = new Map<number, Splittable['part']>();
      for (const size of [10, 20, 30, 40]) {
        const photos = all.slice(0, size);
        const placed = splitPhotos(photos.map((each) => ({ ...each, part: kept.get(each.id) ?? null })));
        const inPart = (part: string) => photos.filter(({ id }) => placed.get(id)?.part === part);
        for (const each of inPart('training')) trained.add(each);
        const taught = new Set(photos.filter((each) => trained.has(each)).flatMap(({ ties }) => ties));
        expect(inPart('held-out').flatMap(({ ties }) => ties.filter((tie) => taught.has(tie)))).toEqual([]);
        expect(inPart('training').filter(({ imported }) => imported === 'test')).toEqual([]);
        for (const [id, { part }] of placed) {
          if (part === null) continue;
          expect(kept.get(id) ?? part).toBe(part);
          kept.set(id, part);
        }
      }
    }),
  );
});

test('a quarter of each stratum is held out, even of a rare one', () => {
  const photos = range(88).map((id) => photo(id, { stratum: id < 8 ? 'ill' : 'well' }));
  const held = partsOf(photos).map((part) => part === 'held-out');
  expect([held.slice(0, 8), held.slice(8)].map((some) => some.filter(Boolean).length)).toEqual([2, 20]);
});

test('an imported split is followed, but a training split alone still gives up a quarter', () => {
  const training = range(8).map((id) => photo(id, { imported: 'train' }));
  expect(partsOf(training).filter((part) => part === 'held-out')).toHaveLength(2);
  const leaked = photo(9, { imported: 'train', ties: ['own 8'] });
  expect(partsOf([...training, photo(8, { imported: 'test' }), leaked])).toEqual([
    ...training.map(() => 'training'),
    'held-out',
    null,
  ]);
});
