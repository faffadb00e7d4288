// Walks every route as each role and as nobody, at the engine's own machine and over the network.
import { afterAll, expect, test } from 'vitest';
import { BYTE_ROUTES } from '../../../electron/engine/api/bytes.ts';
import { appRouter } from '../../../electron/engine/api/router.ts';
import { bothEyes } from '../../support/clinic.ts';
import { pageAt, share, team } from '../../support/team.ts';

const RANKS = ['nobody', 'Ann', 'Gil', 'Arb', 'Ada'] as const;

/** The lowest rank that may use each route. A new route fails the test until it is given one here. */
const OPEN_TO: Record<(typeof RANKS)[number], string> = {
  nobody: 'state accounts.signIn accounts.recover',
  Ann: `events backend invite setBlankStart setGrader accounts.signOut accounts.keepAlive accounts.changePassword
    project.maskProgress project.worklist project.entries project.viewing project.predictedLayers project.dustSpots
    project.grade project.analyse project.cancel models.list models.cards
    annotation.layers annotation.save annotation.history annotation.revision annotation.markSeen
    study.closeComment measurements.photo measurements.project measurements.measureAll
    photos/1/colour predictions/1/MA`,
  Gil: `browse project.urgentUnread project.refused project.import project.discardUploads project.forgetRefused
    project.heldBack project.importHeldBack tables.find tables.preview tables.import
    screening.setEye screening.toConfirm screening.intake screening.consequences screening.regroup screening.correctPatient
    screening.removeBooking screening.reserve screening.keepUnsigned screening.sign screening.takeBack screening.visits
    screening.summaries screening.visit screening.moveLandmark screening.referrals quality.dashboard
    letters.waiting letters.ofVisit letters.pdf letters.notePrinted letters.markSent letters.putBack
    uploads/00000000-0000-4000-8000-000000000000/a.png`,
  Arb: `screening.override project.settleGrade quality.missedDisease
    study.progress study.assign study.withdraw study.sendBack study.splits study.consensus study.agreement`,
  Ada: `createProject openProject openSample closeProject
    accounts.turnOn accounts.turnOff accounts.list accounts.add accounts.setPassword accounts.setRole accounts.remove
    accounts.renewRecoveryCode sharing.status sharing.start sharing.stop
    project.export project.contactSheet project.withhold project.deidentifiedPreview project.evaluate project.evaluation
    project.backUp project.check screening.erase screening.eraseByIdentifier quality.auditTrail screening.setPolicy screening.watch
    letters.markAllSent letters.stationery letters.setStationery
    study.addLayer study.changeLayer study.removeLayer study.design study.setSplit study.drawSplits
    models.train models.refit models.adopt models.rollBack models.export models.import models.doubtfulLabels
    methods.list methods.run methods.export methods.stages methods.grade methods.spread methods.mostSuspect`,
};
const ONLY_AT_THE_MACHINE = [
  'invite',
  'createProject',
  'openProject',
  'openSample',
  'closeProject',
  'sharing.start',
  'sharing.stop',
];
const routesOf = (rank: (typeof RANKS)[number]) => OPEN_TO[rank].split(/\s+/);
const ROUTES = RANKS.flatMap(routesOf);

const day = await team(bothEyes('P-77', 1, { PatientName: 'Zebedee^Quill' }));
afterAll(() => day[Symbol.dispose]());

test('the table has every route', () => {
  const { procedures = [], bytes = [] } = Object.groupBy(ROUTES, (route) =>
    route.includes('/') ? 'bytes' : 'procedures',
  );
  expect(procedures.toSorted()).toEqual(Object.keys(appRouter._def.procedures).toSorted());
  expect(BYTE_ROUTES.filter(({ path }) => !bytes.some((route) => path.test(`/api/${route}`)))).toEqual([]);
});

test.for(RANKS.flatMap((rank) => [false, true].map((onNetwork) => ({ rank, onNetwork }))))(
  '$rank, on the network: $onNetwork',
  async ({ rank, onNetwork }) => {
    const project = day.folder.path('p');
    /** Some routes close the project, end the session or stop the sharing. */
    async function ready() {
      const { sessions, key } = day.workstation.open(project);
      const start = (name: string) => sessions.start({ name, address: null });
      if (!day.server.sharing.status) {
        await day.as.Ada.takeUp(start('Ada'));
        await share(day);
      }
      const origin = onNetwork ? new URL(day.server.sharing.status?.urls[0] ?? '').origin : day.origin;
      const { headers } = pageAt(origin, onNetwork ? {} : day.headers());
      return {
        origin,
        headers: { ...headers, 'x-project': key, 'x-session': rank === 'nobody' ? 'made up' : start(rank) },
      };
    }

    const passed = [];
    for (const route of ROUTES) {
      const { origin, headers } = await ready();
      const method = BYTE_ROUTES.find(({ path }) => path.test(`/api/${route}`))?.method ?? 'POST';
      const stop = new AbortController();
      const response = await fetch(`${origin}/api/${route}`, {
        method,
        headers: { ...headers, 'content-type': 'application/json' },
        body: method === 'GET' ? undefined : 'null',
        signal: stop.signal,
      });
      if ([401, 403].includes(response.status))
        expect(await response.text(), route).not.toMatch(/Zebedee|P-77/);
      else passed.push(route);
      stop.abort();
    }
    const allowed = RANKS.slice(0, RANKS.indexOf(rank) + 1).flatMap(routesOf);
    expect(passed).toEqual(allowed.filter((route) => !onNetwork || !ONLY_AT_THE_MACHINE.includes(route)));
  },
);
