import fc from 'fast-check';
import { expect, test } from 'vitest';
import { layerStatus, nextStep } from '../../shared/annotation/layerStatus.ts';
import { allowsConsensus } from '../../shared/annotation/owner.ts';
import { BLANK } from '../../shared/annotation/sheet.ts';
import { startingPoint, type SavedLayer } from '../../shared/annotation/startingPoint.ts';
import { basisFor } from '../../shared/decisions/masks.ts';
import { GRID, rectangle } from '../support/masks.ts';

const ME = { role: 'annotator', author: 'A' } as const;
const ROLES = { A: 'annotator', B: 'annotator', Imported: 'imported', Consensus: 'consensus' } as const;

function saved(annotator: keyof typeof ROLES, rest: Partial<SavedLayer> = {}): SavedLayer {
  const history = {
    madeAt: '2026-01-01T00:00:00.000Z',
    revisions: 1,
    worked: true,
    everApproved: true,
    changedSince: null,
  };
  const owner = { layer: 'MA', role: ROLES[annotator], annotator, origin: 'blank' } as const;
  return { ...BLANK, ...history, ...owner, digest: annotator, approved: true, basis: [], ...rest };
}

test('a consensus made from nothing does not count, but what was drawn in it can be taken up', () => {
  const mask = rectangle(1, 1, 2, 2);
  const layers = [saved('Consensus', { mask })];
  expect(allowsConsensus(layers)).toBe(false);
  expect(nextStep(layers, 'MA', ME).text).toMatch(/^The consensus had no work to settle/);
  expect(startingPoint('MA', ME, { layers, proposal: {}, blankStart: false }, GRID).state.mask).toEqual(mask);
});

test("someone else's unapproved change is named, and can be overruled", () => {
  const layers = [saved('A'), saved('B', { approved: false })];
  expect(layerStatus(layers, 'MA').summary).toBe('In progress: B');
  const { text, remedy } = nextStep(layers, 'MA', ME);
  expect(text).toMatch(/^The work of B changed after your approval/);
  expect(remedy).toBe('approveAgain');
});

test('every state names someone, and approving again makes the layer final wherever it is offered', () => {
  const anyWork = fc.record({
    annotator: fc.constantFrom('A', 'B', 'Imported', 'Consensus'),
    digest: fc.constantFrom('x', 'y'),
    approved: fc.boolean(),
    basis: fc.subarray(['A x', 'A y', 'B x', 'B y', 'Imported x', 'Imported y', 'Consensus x']),
  });
  const anyLayers = fc
    .uniqueArray(anyWork, { minLength: 1, selector: ({ annotator }) => annotator })
    .map((all) =>
      all.map((work) =>
        saved(work.annotator, { ...work, approved: work.approved || work.annotator === 'Imported' }),
      ),
    );
  fc.assert(
    fc.property(anyLayers, fc.constantFrom('A', 'Consensus'), (layers, who) => {
      expect(layerStatus(layers, 'MA').summary).toMatch(/: \w/);
      const { text, remedy } = nextStep(layers, 'MA', { role: ROLES[who], author: 'A' });
      expect(text).not.toContain('of  ');
      if (remedy !== 'approveAgain') return;
      const again = layers.map((each) =>
        each.annotator === who ? { ...each, basis: basisFor(each, layers) } : each,
      );
      expect(layerStatus(again, 'MA').state).toBe('final');
    }),
    { numRuns: 500 },
  );
});
