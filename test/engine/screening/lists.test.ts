import fc from 'fast-check';
import { expect, test } from 'vitest';
import { addPhoto, allPhotos } from '../../../electron/engine/project/photos.ts';
import { policyOf, savePolicy } from '../../../electron/engine/project/policy.ts';
import { openProject, type Project } from '../../../electron/engine/project/project.ts';
import { addRead } from '../../../electron/engine/project/reads.ts';
import { getVisit, visitIdOf } from '../../../electron/engine/project/visits.ts';
import { entriesOf } from '../../../electron/engine/screening/photoEntries.ts';
import { keepProblem } from '../../../electron/engine/problem.ts';
import { erase } from '../../../electron/engine/screening/erase.ts';
import { photoPage } from '../../../electron/engine/screening/photoList.ts';
import { proposals } from '../../../electron/engine/screening/proposals.ts';
import { referralList } from '../../../electron/engine/screening/referralList.ts';
import { referralOf } from '../../../electron/engine/screening/referrals.ts';
import { setEye } from '../../../electron/engine/project/placements.ts';
import { placeInVisit } from '../../../electron/engine/screening/regroup.ts';
import { takeBack } from '../../../electron/engine/screening/signing.ts';
import { riskOf, summarise, type VisitSummary } from '../../../electron/engine/screening/views.ts';
import { visitPage } from '../../../electron/engine/screening/visitList.ts';
import { withoutAccount } from '../../../shared/accounts.ts';
import { GRADES, referralReason, risk, type Grade } from '../../../shared/grading.ts';
import { codesOf, fileName } from '../../../shared/words.ts';
import {
  PHOTO_FILTERS,
  PHOTO_SORTS,
  VISIT_FILTERS,
  VISIT_SORTS,
  type VisitQuery,
} from '../../../shared/screening/lists.ts';
import { DEFAULT_OUTCOMES } from '../../../shared/screening/outcome.ts';
import { scratch } from '../../support/files.ts';
import { graded } from '../../support/findings.ts';
import { signAs, visitRead } from '../../support/reads.ts';

const stored = (hash: string) => ({ hash, format: 'jpg', displayable: true, width: 1, height: 1 });
const PATIENTS = ['P9', 'P10', 'Ørn "x"'];

interface Choice {
  id: number;
  n: number;
  grade: Grade;
  grader: string;
}

const CHANGES: Record<string, (project: Project, choice: Choice) => unknown> = {
  add: ({ db }, { n, grade }) => addPhoto(db, { name: `${n}_left.jpg` }, stored(`h${grade}`)),
  predict({ db }, { id, n, grade }) {
    const seen = db
      .prepare("INSERT INTO observation (photo_id, networks, seen) VALUES (?, hex(randomblob(8)), '{}')")
      .run(id);
    db.prepare("INSERT OR IGNORE INTO prediction VALUES (NULL, ?, ?, '', ?, ?)").run(
      id,
      `m${n % 2}`,
      seen.lastInsertRowid,
      JSON.stringify(graded(grade, n / 50, { eye: 'left' })),
    );
  },
  adopt: ({ db }, { n }) =>
    db
      .prepare('INSERT INTO model_in_use VALUES (1, ?) ON CONFLICT DO UPDATE SET model = excluded.model')
      .run(`m${n % 2}`),
  grade: ({ db }, { id, n, grade, grader }) =>
    addRead(db, id, {
      grader,
      stage: 'first',
      verdict: n % 3 ? grade : null,
      edemaRisk: null,
      modelVisible: false,
    }),
  place: ({ db }, { id, n, grade }) =>
    placeInVisit(
      db,
      [id],
      { identifier: PATIENTS[n % 3], name: grade ? null : 'Ann', birthDate: null },
      `2026-01-0${1 + (n % 2)}`,
      'A',
    ),
  turn: ({ db }, { id, n }) => setEye(db, id, n % 2 ? 'left' : 'right'),
  sign({ db }, { id, grade, grader }) {
    const visit = getVisit(db, visitIdOf(db, id));
    const [right, left] = ['right', 'left'].map((side) =>
      visit.fields.some(({ eye }) => eye === side) ? { typedGrade: grade } : { view: 'missing' as const },
    );
    signAs(db, visit, visitRead(right, left), grader);
  },
  takeBack: ({ db }, { id, grader }) => takeBack(db, visitIdOf(db, id), grader),
  erase: (project, { id }) => {
    const { id: visitId, patientId } = getVisit(project.db, visitIdOf(project.db, id));
    erase(project, { patientId, visitId }, 'A');
  },
};

const SHOWN: Record<VisitQuery['filter'], (visit: VisitSummary & { referred: boolean }) => boolean> = {
  all: () => true,
  mine: ({ mine }) => mine,
  first: ({ status }) => status === 'first',
  second: ({ status }) => status === 'second',
  arbitration: ({ status }) => status === 'arbitration',
  signed: ({ status }) => status === 'signed',
  referred: ({ referred, status, mine }) => referred && !(mine && status === 'second'),
  flagged: ({ warnings, identifier }) => warnings.length > 0 || identifier === null,
};

const collate = new Intl.Collator('en', { numeric: true }).compare;

/** The lists as they would be with no listings: from every record, each time. */
async function expectListsToMatch({ db }: Project, search: string) {
  const ids = allPhotos(db).map(({ id }) => id);
  const visits = [...new Set(ids.map((id) => visitIdOf(db, id)))].map((id) => getVisit(db, id));
  const summaries = visits.map((visit) => ({
    ...summarise(visit, policyOf(db), withoutAccount('A')),
    risk: riskOf(visit),
    referred: referralOf(visit, DEFAULT_OUTCOMES) !== null,
  }));
  const found = summaries.filter(({ identifier, name, date, photos }) => {
    const text = [identifier, name, date, ...photos.map((photo) => photo.name)].join(' ').toLowerCase();
    return search
      .toLowerCase()
      .split(' ')
      .every((word) => text.includes(word));
  });
  type Summary = (typeof summaries)[number];
  const orders = {
    risk: (a: Summary, b: Summary) => Number(b.mine) - Number(a.mine) || b.risk - a.risk,
    patient: (a: Summary, b: Summary) =>
      collate((a.identifier ?? '').replace('Ø', 'Z'), (b.identifier ?? '').replace('Ø', 'Z')),
    date: (a: Summary, b: Summary) => collate(b.date ?? '', a.date ?? ''),
  };
  for (const filter of codesOf(VISIT_FILTERS)) {
    for (const sort of codesOf(VISIT_SORTS)) {
      const listed = found.filter(SHOWN[filter]).sort((a, b) => orders[sort](a, b) || a.id - b.id);
      expect(visitPage(db, { filter, sort, search }, 4, withoutAccount('A'))).toMatchObject({
        ids: listed.slice(0, 4).map(({ id }) => id),
        upNext: listed
          .filter(({ mine }) => mine)
          .slice(0, 5)
          .map(({ id }) => id),
        counts: { all: visits.length, mine: summaries.filter(({ mine }) => mine).length },
      });
    }
  }
  const referred = (await referralList(db)).rows.map(({ visitId }) => visitId);
  expect(new Set(referred)).toEqual(
    new Set(visits.filter((visit) => referralOf(visit, DEFAULT_OUTCOMES)).map(({ id }) => id)),
  );
  const entries = entriesOf(db, ids, withoutAccount(null)).sort(
    (a, b) => risk(b.prediction?.findings ?? null) - risk(a.prediction?.findings ?? null) || a.id - b.id,
  );
  type Entry = (typeof entries)[number];
  const reasonToRefer = ({ prediction }: Entry) =>
    prediction?.findings ? referralReason(prediction.findings) : null;
  const photoFilters = {
    all: () => true,
    assigned: ({ assignees }: Entry) => assignees.length > 0,
    graded: ({ grade }: Entry) => grade.state !== 'none',
    ungraded: ({ grade }: Entry) => grade.state === 'none',
    withMasks: ({ layers }: Entry) => layers.length > 0,
    withoutMasks: ({ layers }: Entry) => layers.length === 0,
    referable: (entry: Entry) => Boolean(reasonToRefer(entry)) && reasonToRefer(entry) !== 'Ungradable',
    ungradable: (entry: Entry) => reasonToRefer(entry) === 'Ungradable',
  };
  const photoOrders = {
    risk: () => 0,
    name: (a: Entry, b: Entry) => collate(fileName(a.name), fileName(b.name)) || a.id - b.id,
    newest: (a: Entry, b: Entry) => b.id - a.id,
  };
  const foundPhotos = entries.filter(({ id, name }) => {
    const visit = summaries.find(({ photos }) => photos.some((photo) => photo.id === id));
    const text = [visit?.identifier, visit?.name, name].join(' ').toLowerCase();
    return search
      .toLowerCase()
      .split(' ')
      .every((word) => text.includes(word));
  });
  for (const filter of codesOf(PHOTO_FILTERS))
    for (const sort of codesOf(PHOTO_SORTS))
      expect(photoPage(db, { filter, sort, search }, withoutAccount(null), 100, 'm0').ids).toEqual(
        foundPhotos
          .filter(photoFilters[filter])
          .sort(photoOrders[sort])
          .map(({ id }) => id),
      );
  expect(
    photoPage(db, { filter: 'all', sort: 'risk', search: '' }, withoutAccount(null), 100, 'm0'),
  ).toMatchObject({
    ids: entries.map(({ id }) => id),
    counts: {
      graded: entries.filter(({ grade }) => grade.state !== 'none').length,
      waiting: entries.filter(({ prediction }) => prediction?.model !== 'm0').length,
    },
  });
}

test('after any changes, the lists are what the records give', async () => {
  const change = fc.record({
    kind: fc.constantFrom(...Object.keys(CHANGES), 'add', 'add', 'sign', 'sign', 'sign', 'place', 'predict'),
    n: fc.nat(40),
    grade: fc.constantFrom(...GRADES),
    grader: fc.constantFrom('A', 'B', 'C'),
    search: fc.constantFrom('', '', '', 'p1', 'ANN', 'ørn "x', 'left 01-02', '%', 'NEAR(a) *'),
  });
  const property = fc.asyncProperty(fc.array(change, { minLength: 25, maxLength: 40 }), async (changes) => {
    using folder = scratch();
    using project = openProject(folder.path(), { create: true });
    const { db } = project;
    db.pragma('synchronous = OFF');
    savePolicy(db, { ...policyOf(db), secondRead: true, normalsPercent: 0 });
    for (const { kind, search, ...choice } of changes) {
      const photos = allPhotos(db);
      try {
        CHANGES[photos.length < 2 ? 'add' : kind](project, {
          ...choice,
          id: photos.at(choice.n % photos.length)?.id ?? 0,
        });
      } catch (error) {
        keepProblem(error);
      }
      await expectListsToMatch(project, search);
    }
  });
  await fc.assert(property, { numRuns: 15 });
});

test('where more photos wait than are proposed at once, no visit is proposed with a part of its photos', () => {
  using folder = scratch();
  using project = openProject(folder.path(), { create: true });
  for (const name of ['1_left', '1_right', '2_left', '2_right'])
    addPhoto(project.db, { name: `${name}.jpg` }, stored(name));
  expect(proposals(project.db, 2)).toMatchObject({
    more: true,
    groups: [{ patient: '2', photoIds: [3, 4] }],
  });
  expect(proposals(project.db, 4)).toMatchObject({ more: false, groups: { length: 2 } });
});
