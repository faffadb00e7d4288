// What people do. Each action picks its photo or visit by `n`, and does nothing if there is none to pick.
import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { basisFor, maskDecision } from '../../../shared/decisions/masks.ts';
import type { Grade } from '../../../shared/grading.ts';
import { fromRunLengths, toRunLengths } from '../../../shared/masks/coding.ts';
import { digestOf } from '../../../shared/masks/digest.ts';
import { difference, EMPTY } from '../../../shared/masks/mask.ts';
import { samePerson } from '../../../shared/people.ts';
import { EYES } from '../../../shared/screening/eye.ts';
import { until } from '../../support/engine.ts';
import { flat } from '../../support/pictures.ts';
import { dot, dotFile } from '../../support/projects.ts';
import { fieldsKey } from '../../../shared/screening/workflow.ts';
import { visitRead } from '../../support/reads.ts';
import { personNamed, unlessRefused, type World } from './world.ts';

export interface Choice {
  person: string;
  n: number;
  m: number;
  grade: Grade;
}

export const LAYERS_USED = ['MA', 'HE'] as const;
const MOST_PHOTOS = 6;
const DAY = '2026-03-04';

const pick = <T>(from: readonly T[], n: number) => from.at(n % Math.max(1, from.length));
const picture = (n: number) =>
  flat(`rgb(180, ${n % 256}, ${n >> 8})`)
    .png()
    .toBuffer();

async function drawIn(
  side: World['clinic'],
  { person, n, m, grade }: Choice,
  role: 'annotator' | 'consensus',
  approved: boolean,
) {
  const photo = pick(await side.photos(), n % 3);
  if (!photo) return;
  const photoId = photo.id;
  const layer = LAYERS_USED[m % 2];
  const { layers } = await side.api.annotation.layers({ photoId, author: person });
  const own = layers.find(
    (each) =>
      each.layer === layer &&
      each.role === role &&
      (role === 'consensus' || samePerson(each.annotator, person)),
  );
  const wanted = grade === 0 ? EMPTY : dot(grade % 3);
  const mask = toRunLengths(difference(own ? fromRunLengths(own.mask, photo) : EMPTY, wanted));
  const basis = approved ? basisFor(own ?? { layer, role, annotator: person }, layers) : null;
  const revision = {
    uid: randomUUID(),
    action: 'Brush',
    mask,
    touched: mask,
    threshold: null,
    approved,
    basis,
  };
  const change = { layer, origin: 'blank' as const, base: own?.revisions ?? 0, revisions: [revision] };
  const saved = await unlessRefused(
    side.api.annotation.save({ photoId, author: person, role, layers: [change] }),
  );
  if (!saved || !approved) return;
  // An approval is in force, or the state says that nothing is. Only a consensus can overrule it.
  const { inForce, state } = maskDecision((await side.api.project.entries([photoId]))[0].layers, layer);
  if (role === 'consensus') expect(state).toBe('final');
  if (inForce && (role === 'consensus' || inForce.role !== 'consensus'))
    expect(inForce.digest).toBe(digestOf(wanted));
}

async function sendPackage(from: World['clinic'], to: World['clinic'], photoIds: number[]) {
  if (photoIds.length === 0) return;
  const name = `${from.open().project.folder.split(/[\\/]/).at(-1) ?? ''}.redfree`;
  const bytes = await from.export({ format: 'package', photoIds }, (out) => readFileSync(join(out, name)));
  await to.import({ [name]: bytes });
}

async function place(world: World, patient: string | null, photoIds: number[]) {
  await unlessRefused(world.clinic.api.screening.regroup([{ patient, date: DAY, photoIds }]));
  for (const { id, identifier } of await world.clinic.visits())
    for (const read of world.signed) if (read.visitId === id) read.patient = identifier;
}

async function somePatient(world: World, m: number) {
  const known = (await world.clinic.visits()).map(({ identifier }) => identifier);
  return pick([...known, `PATIENT-${world.next()}-`, null], m) ?? null;
}

async function signVisit(
  world: World,
  { person, n, m, grade }: Choice,
  wanted: (visit: { mine: boolean }) => boolean,
) {
  const { api } = world.clinic;
  const summary = pick((await world.clinic.visits()).filter(wanted), n);
  if (!summary) return;
  const visit = await api.screening.visit(summary.id);
  // Few grades, so that two readers often agree.
  const grades = { right: grade < 3 ? 0 : 4, left: [0, 0, 0, 2, 3][m % 5] } as Record<string, Grade>;
  const [right, left] = EYES.map((eye) =>
    visit.photos.some((photo) => photo.eye === eye)
      ? { typedGrade: grades[eye] }
      : { view: 'missing' as const },
  );
  const note = `NOTE-${world.next()}-`;
  const read = visitRead(right, left, { note });
  const form = { visitId: visit.id, version: visit.version, grader: person };
  await api.screening.keepUnsigned({
    ...form,
    unsigned: { read, fields: fieldsKey(visit.photos), cleared: {} },
  });
  const signed = await unlessRefused(api.screening.sign({ visitId: visit.id, version: visit.version, read }));
  if (!signed) {
    await api.screening.keepUnsigned({ ...form, unsigned: null });
    return;
  }
  world.receive(signed.answer);
  world.signed.push({
    id: signed.answer.signatures.at(-1)?.id ?? 0,
    visitId: visit.id,
    grader: personNamed(person),
    note,
    patient: visit.identifier,
    grades: new Map(visit.photos.map(({ id, eye }) => [id, grades[eye ?? 'right']])),
    takenBack: false,
  });
}

export const ACTIONS = {
  async importVisit(world: World, { m }: Choice) {
    if ((await world.clinic.photos()).length + 2 > MOST_PHOTOS) return;
    const right = world.next();
    const left = world.next();
    const patient = `PATIENT-${world.next()}-`;
    const table = `file,patient,name,date\n${right}_right.png,${patient},N${patient},${DAY}\n${left}_left.png,${patient},N${patient},${DAY}\n`;
    await world.clinic.import({
      [`${right}_right.png`]: await picture(right),
      [`${left}_left.png`]: await picture(left),
      ...(m % 4 > 0 && { 'list.csv': table }),
    });
  },

  async importGrade({ clinic, grades }: World, { n, grade }: Choice) {
    const photo = pick(await clinic.photos(), n);
    if (!photo) return;
    await clinic.import({ 'grades.csv': `file,dr_grade\n${photo.name},${grade}\n` });
    grades.set(`${photo.id} Imported`, grade);
  },

  async importMask({ clinic }: World, { n, m, grade }: Choice) {
    const photo = pick(await clinic.photos(), n % 3);
    if (photo)
      await clinic.import({
        [photo.name.replace('.png', `_${LAYERS_USED[m % 2]}.png`)]: await dotFile(grade % 3),
      });
  },

  async group(world: World, { n, m }: Choice) {
    const visit = pick(await world.clinic.visits(), n);
    if (visit)
      await place(
        world,
        await somePatient(world, m),
        visit.photos.map(({ id }) => id),
      );
  },

  async move(world: World, { n, m }: Choice) {
    const photo = pick(await world.clinic.photos(), n);
    if (photo) await place(world, await somePatient(world, m), [photo.id]);
  },

  async changeEye({ clinic }: World, { n, m }: Choice) {
    const photo = pick(await clinic.photos(), n);
    if (photo) await clinic.api.screening.setEye({ photoId: photo.id, eye: EYES[m % 2] });
  },

  sign: (world: World, choice: Choice) => signVisit(world, choice, ({ mine }) => mine),
  amend: (world: World, choice: Choice) => signVisit(world, choice, ({ mine }) => !mine),

  async takeBack({ clinic, signed }: World, { person, n }: Choice) {
    const { db } = clinic.open().project;
    const kept = signed.filter(
      ({ id, takenBack }) => !takenBack && db.prepare('SELECT 1 FROM signature WHERE id = ?').get(id),
    );
    const own = pick(kept.filter(({ grader }) => grader === personNamed(person)).reverse(), n % 2);
    if (!own || !(await unlessRefused(clinic.api.screening.takeBack(own.visitId)))) return;
    const last = kept.findLast(({ visitId }) => visitId === own.visitId);
    if (last) last.takenBack = true;
  },

  async grade({ clinic, grades }: World, { person, n, m, grade }: Choice) {
    const photo = pick(await clinic.photos(), n);
    if (!photo) return;
    const verdict = m % 5 === 0 ? null : m % 7 === 0 ? 'ungradable' : grade;
    await clinic.api.project.grade({ photoId: photo.id, verdict, modelVisible: false });
    grades.set(`${photo.id} ${personNamed(person)}`, verdict);
    const { inForce } = (await clinic.api.project.entries([photo.id]))[0].grade;
    if (verdict !== null && inForce && inForce.kind !== 'ruling') expect(inForce.verdict).toBe(verdict);
  },

  async settleGrade({ clinic }: World, { n }: Choice) {
    const photo = pick(
      (await clinic.photos()).filter(({ grade }) => grade.state !== 'final'),
      n,
    );
    if (photo)
      await unlessRefused(
        clinic.api.project.settleGrade({ photoId: photo.id, seen: photo.opinions.map(({ id }) => id) }),
      );
  },

  edit: ({ clinic }: World, choice: Choice) => drawIn(clinic, choice, 'annotator', false),
  approve: ({ clinic }: World, choice: Choice) => drawIn(clinic, choice, 'annotator', true),
  consensus: ({ clinic }: World, choice: Choice) => drawIn(clinic, choice, 'consensus', choice.n % 4 > 0),
  colleagueEdits: ({ colleague }: World, choice: Choice) =>
    drawIn(colleague, choice, choice.m % 5 === 0 ? 'consensus' : 'annotator', choice.n % 4 > 0),

  async sendPackage({ clinic, colleague }: World) {
    await sendPackage(
      clinic,
      colleague,
      (await clinic.photos()).slice(0, 3).map(({ id }) => id),
    );
  },

  /** Without the photos that the clinic has erased: importing one again is asking for it back. */
  async returnPackage({ clinic, colleague }: World) {
    const here = new Set((await clinic.photos()).map(({ name }) => name));
    const theirs = (await colleague.photos()).filter(({ name }) => here.has(name));
    await sendPackage(
      colleague,
      clinic,
      theirs.map(({ id }) => id),
    );
  },

  async cancel({ clinic, folder }: World, { n }: Choice) {
    const parent = folder.write(`exports/${randomUUID()}/.keep`, '').replace(/.\.keep$/, '');
    await clinic.api.project.export({ format: 'grades', parent, partial: false });
    await clinic.api.project.backUp(parent);
    const { jobs } = clinic.open();
    const cancelled = pick(jobs, n);
    if (cancelled) await clinic.api.project.cancel(cancelled.id);
    await until(() => clinic.open().jobs.length === 0);
    const ends = jobs.map(({ id }) =>
      clinic.open().project.db.prepare('SELECT state FROM job WHERE id = ?').pluck().get(id),
    );
    expect(ends.filter((_, i) => jobs[i] !== cancelled)).toEqual(['done']);
  },

  async erase({ clinic, colleague, signed, erased }: World, { n }: Choice) {
    const visits = await clinic.visits();
    const { withoutPhotos } = await clinic.api.screening.intake('');
    const target = pick([...visits, ...withoutPhotos], n);
    if (!target) return;
    const { identifier } = target;
    const theirs = visits.filter(
      (visit) => visit === target || (identifier !== null && visit.identifier === identifier),
    );
    const photos = theirs.flatMap((visit) => visit.photos);
    if ('photos' in target) await clinic.api.screening.erase(target.id);
    else await clinic.api.screening.eraseByIdentifier(target.identifier);
    const notes = signed.filter(
      ({ patient, grades }) =>
        (identifier !== null && patient === identifier) || photos.some(({ id }) => grades.has(id)),
    );
    erased.push(...(identifier === null ? [] : [identifier]), ...notes.map(({ note }) => note));
    // Keeps the colleague's first photos the ones that still travel.
    for (const visit of await colleague.visits())
      if (photos.some(({ name }) => name === visit.photos[0].name))
        await colleague.api.screening.erase(visit.id);
  },

  restart({ clinic }: World) {
    clinic.workstation.close();
    clinic.open();
    return Promise.resolve();
  },
};
