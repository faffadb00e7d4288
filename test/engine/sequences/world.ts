// A clinic's project and a colleague's, with a record of what three people did there, kept apart from the engine's.
import { randomUUID } from 'node:crypto';
import { rmSync } from 'node:fs';
import { eventFor } from '../../../electron/engine/api/events.ts';
import { appRouter } from '../../../electron/engine/api/router.ts';
import { Sharing } from '../../../electron/engine/api/sharing.ts';
import { Workstation } from '../../../electron/engine/api/workstation.ts';
import { exportProject } from '../../../electron/engine/jobs/export/exportProject.ts';
import { importFiles } from '../../../electron/engine/jobs/import/importFiles.ts';
import type { WorkerProcess } from '../../../electron/engine/jobs/workerProcess.ts';
import { Problem } from '../../../electron/engine/problem.ts';
import { insertAccount } from '../../../electron/engine/project/accounts.ts';
import type { ExportRequest } from '../../../electron/engine/project/jobRecords.ts';
import type { AccountRole } from '../../../shared/accounts.ts';
import type { Verdict } from '../../../shared/reads.ts';
import { scratch, type Scratch } from '../../support/files.ts';
import { EVERY_VISIT } from '../../support/lists.ts';

export const PEOPLE = ['Ana', 'Ben', 'Chi'];
const ROLES: Record<string, AccountRole> = { Ana: 'admin', Ben: 'arbitrator', Chi: 'grader' };

/** One Redfree with one project, which analyses nothing. */
function workstationAt(folder: Scratch, name: string, worker: WorkerProcess, accounts = false) {
  const workstation = new Workstation(folder.path(`${name}-home`));
  workstation.grants.add(folder.path());
  const open = () => {
    const opened = workstation.open(folder.path(name), { create: true });
    opened.analyse = () => undefined;
    opened.project.db.pragma('synchronous = OFF');
    return opened;
  };
  if (accounts)
    for (const [person, role] of Object.entries(ROLES)) insertAccount(open().project.db, person, role, '');
  const keys = new Map<string, string>();
  let working = PEOPLE[0];
  /** Everyone stays signed in, until a restart. */
  function sessionKey() {
    if (!accounts) return undefined;
    const { sessions } = open();
    if (!sessions.find(keys.get(working)))
      keys.set(working, sessions.start({ name: working, address: null }));
    return keys.get(working);
  }
  const projectKey = open().key;
  const sharing = new Sharing(workstation, () => undefined);
  const api = appRouter.createCaller(() => ({
    workstation,
    projectKey,
    sessionKey: sessionKey(),
    window: '',
    address: null,
    invite: () => '',
    sharing,
  }));
  const job = () => ({ project: open().project, worker });
  return {
    workstation,
    api,
    open,
    async actAs(name: string) {
      working = personNamed(name);
      if (!accounts && workstation.settings.grader !== name) await api.setGrader(name);
    },
    working: () => working,
    visits: async () =>
      api.screening.summaries((await api.screening.visits(EVERY_VISIT)).ids.toSorted((a, b) => a - b)),
    photos: async () =>
      api.project.entries((await api.project.worklist(EVERY_VISIT)).ids.toSorted((a, b) => a - b)),
    async import(files: Record<string, string | Buffer>) {
      const batch = randomUUID();
      for (const [file, content] of Object.entries(files)) folder.write(`${batch}/${file}`, content);
      await importFiles(job(), [folder.path(batch)]);
    },
    /** `read` gets the export's folder, which is then deleted. */
    async export<T>(request: Omit<ExportRequest, 'out'>, read: (out: string) => T) {
      const out = folder.path(randomUUID());
      await exportProject(job(), { ...request, out });
      const result = read(out);
      rmSync(out, { recursive: true });
      return result;
    },
  };
}

export interface SignedRead {
  id: number;
  visitId: number;
  grader: string;
  /** A text that is in this read and nowhere else. */
  note: string;
  /** The patient whom its visit was last under. */
  patient: string | null;
  /** By photo id. */
  grades: Map<number, number>;
  takenBack: boolean;
}

export function makeWorld(worker: WorkerProcess, accounts: boolean) {
  const folder = scratch();
  const [clinic, colleague] = ['clinic', 'colleague'].map((name) =>
    workstationAt(folder, name, worker, accounts && name === 'clinic'),
  );
  /** All that the clinic's engine has answered or pushed while each person was working. */
  const sent = new Map(PEOPLE.map((name) => [name, new Set<string>()]));
  const receive = (answer: unknown, person = clinic.working()) => {
    for (const note of JSON.stringify(answer).match(/NOTE-\d+-/g) ?? []) sent.get(person)?.add(note);
  };
  clinic.workstation.events.on('event', (announcement) => {
    for (const name of accounts ? PEOPLE : [clinic.working()])
      receive(eventFor(announcement, { name, role: accounts ? ROLES[name] : null }), name);
  });
  let count = 0;
  return {
    folder,
    accounts,
    clinic,
    colleague,
    sent,
    receive,
    next: () => ++count,
    signed: [] as SignedRead[],
    /** The last grade that each author gave to each photo in the clinic, by `photo author`. */
    grades: new Map<string, Verdict | null>(),
    /** Texts that must be in no file of the clinic's project. */
    erased: [] as string[],
    [Symbol.dispose]() {
      for (const { workstation } of [clinic, colleague]) workstation.close();
      folder[Symbol.dispose]();
    },
  };
}

export type World = ReturnType<typeof makeWorld>;

/** People do not always type their names alike. */
export const personNamed = (name: string) =>
  PEOPLE.find((each) => each.toLowerCase() === name.toLowerCase()) ?? name;

/** Null if the engine refused with a reason. Any other failure is a fault. */
export async function unlessRefused<T>(request: Promise<T>): Promise<{ answer: T } | null> {
  try {
    return { answer: await request };
  } catch (error) {
    if (error instanceof Error && error.cause instanceof Problem) return null;
    throw error;
  }
}
