// What must hold after every step.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { getPhoto } from '../../../electron/engine/project/photos.ts';
import { gradeToLearn, masksToLearn } from '../../../electron/engine/screening/trainingLabels.ts';
import { maskDecision } from '../../../shared/decisions/masks.ts';
import { samePerson } from '../../../shared/people.ts';
import { readCsv } from '../../support/cli.ts';
import { filesUnder } from '../../support/projects.ts';
import { LAYERS_USED } from './actions.ts';
import { PEOPLE, type World } from './world.ts';

const lastRead = ({ signed }: World, photoId: number) =>
  signed.findLast(({ grades, takenBack }) => !takenBack && grades.has(photoId));

async function urgentEyesAreListed(world: World) {
  const { rows } = await world.clinic.api.screening.referrals();
  for (const visit of await world.clinic.visits()) {
    if (visit.photos.some(({ id }) => (lastRead(world, id)?.grades.get(id) ?? 0) >= 3))
      expect(rows).toContainEqual(expect.objectContaining({ visitId: visit.id, urgent: true }));
  }
}

function erasedPatientsAreGone({ clinic, erased }: World) {
  const { folder } = clinic.open().project;
  for (const name of filesUnder(folder)) {
    const content = name + readFileSync(join(folder, name), 'latin1');
    expect(
      erased.filter((text) => content.includes(text)),
      name,
    ).toEqual([]);
  }
}

/** The person at work looks at everything. Then nobody who is due a second read may know the first. */
async function secondReadsAreBlind(world: World) {
  const { api } = world.clinic;
  const visits = await world.clinic.visits();
  const views = await Promise.all(visits.map(({ id }) => api.screening.visit(id)));
  const photos = await world.clinic.photos();
  world.receive([
    views,
    photos,
    await api.screening.referrals(),
    await api.quality.dashboard({}),
    await api.letters.waiting(),
    await api.screening.intake(''),
  ]);
  for (const view of views.filter(({ status }) => status === 'second')) {
    const first = lastRead(world, view.photos[0].id);
    for (const person of PEOPLE.filter((each) => each !== first?.grader))
      expect([...(world.sent.get(person) ?? [])], person).not.toContain(first?.note);
    if (view.stage === 'second')
      expect(view).toMatchObject({ signatures: [], final: null, outcome: null, provisional: null });
    for (const photo of photos.filter(({ id }) => view.photos.some((each) => each.id === id)))
      expect([photo.grade.inForce, photo.opinions.filter(({ signed }) => signed)]).toEqual([null, []]);
  }
}

type LeftOut = Record<string, string>[];

const isListed = (leftOut: LeftOut, file: string, what: string, author: string) =>
  leftOut.some(
    (row) =>
      row.file === file &&
      row.left_out.split(' ').includes(what) &&
      samePerson(row.author, author) &&
      row.reason !== '',
  );

async function gradesAreAccountedFor(world: World) {
  const { clinic, grades } = world;
  const { db } = clinic.open().project;
  const [rows, leftOut] = await clinic.export({ format: 'grades' }, (out) =>
    ['grades.csv', 'grades-left-out.csv'].map((name) => readCsv(join(out, name))),
  );
  const visits = await clinic.visits();
  for (const { id, name, grade } of await clinic.photos()) {
    const exported = rows.find(({ file }) => file === name)?.dr_grade;
    expect(exported).toBe(grade.inForce ? String(grade.inForce.verdict) : undefined);
    const learnt = gradeToLearn(db, getPhoto(db, id)).label?.truth.grade;
    expect(learnt).toBe(exported === undefined || exported === 'ungradable' ? undefined : Number(exported));
    for (const author of [...PEOPLE, 'Imported']) {
      const given = grades.get(`${id} ${author}`) ?? null;
      if (given !== null)
        expect(
          String(given) === exported || isListed(leftOut, name, 'grade', author),
          `${name} ${author}`,
        ).toBe(true);
    }
    const last = lastRead(world, id);
    if (!last || String(last.grades.get(id)) === exported) continue;
    // Two readers who agree are one opinion, under the first's name.
    const signed = visits.some(
      ({ status, photos }) => status === 'signed' && photos.some((photo) => photo.id === id),
    );
    const authors = signed
      ? world.signed.filter(({ visitId }) => visitId === last.visitId).slice(-20)
      : [last];
    expect(
      authors.some(({ grader }) => isListed(leftOut, name, 'grade', grader)),
      `${name} signed`,
    ).toBe(true);
  }
}

interface Coco {
  images: { id: number; file_name: string }[];
  annotations: { image_id: number; bbox: number[] }[];
}

/** Each mask here is empty or one dot, and so is known by the dots' columns. */
async function masksAreAccountedFor({ clinic }: World) {
  const { db } = clinic.open().project;
  const photos = (await clinic.photos()).filter(({ layers }) => layers.length > 0);
  const { files, leftOut } = await clinic.export(
    { format: 'coco', partial: true, photoIds: photos.map(({ id }) => id) },
    (out) => ({
      leftOut: readCsv(join(out, 'coco-left-out.csv')),
      files: LAYERS_USED.map((layer) => join(out, `instances_${layer}.json`)).map((path) =>
        existsSync(path) ? (JSON.parse(readFileSync(path, 'utf8')) as Coco) : null,
      ),
    }),
  );
  for (const { id, name, layers: heads } of photos) {
    const { layers } = await clinic.api.annotation.layers({ photoId: id, author: '' });
    const learnt = masksToLearn(db, getPhoto(db, id), LAYERS_USED).label?.truth;
    for (const [i, layer] of LAYERS_USED.entries()) {
      const image = files[i]?.images.find((each) => each.file_name === `images/${name}`);
      const exported =
        image &&
        files[i]?.annotations
          .filter((each) => each.image_id === image.id)
          .map(({ bbox }) => bbox[0])
          .join();
      expect(exported !== undefined).toBe(maskDecision(heads, layer).state === 'final');
      expect(learnt?.[i]?.slice(0, 1).join()).toBe(exported);
      for (const { annotator, mask } of layers.filter((each) => each.layer === layer))
        expect(
          mask.slice(0, 1).join() === exported || isListed(leftOut, name, layer, annotator),
          `${name} ${layer} ${annotator}`,
        ).toBe(true);
    }
  }
}

/** The situations that the project is in, so that a run can show that it reached the hard ones. */
export async function situationsIn({ clinic, erased }: World): Promise<string[]> {
  const visits = await clinic.visits();
  const photos = await clinic.photos();
  return [
    ...visits.map(({ status, provisional }) => `visit ${status}${provisional ? ' with a referral' : ''}`),
    ...photos.map(({ grade }) => `grade ${grade.state}`),
    ...photos.flatMap(({ layers }) =>
      LAYERS_USED.map((layer) => `mask ${maskDecision(layers, layer).state}`),
    ),
    ...erased.map((text) => (text.startsWith('NOTE') ? 'erased note' : 'erased patient')),
  ];
}

export async function expectInvariants(world: World) {
  await urgentEyesAreListed(world);
  erasedPatientsAreGone(world);
  await secondReadsAreBlind(world);
  await gradesAreAccountedFor(world);
  await masksAreAccountedFor(world);
}
