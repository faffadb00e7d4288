import { importFiles } from '../../electron/engine/jobs/import/importFiles.ts';
import { WorkerProcess } from '../../electron/engine/jobs/workerProcess.ts';
import type { Policy } from '../../electron/engine/project/policy.ts';
import type { VisitRead } from '../../shared/screening/outcome.ts';
import { startEngine } from './engine.ts';
import { dicomFile } from './dicom.ts';
import { scratch } from './files.ts';
import { everyVisit } from './lists.ts';

/** One for all the tests of a file, since starting a worker takes longer than most of them. It ends with this process. */
const worker = new WorkerProcess();

/** Two DICOM photos, one of each eye. */
export function bothEyes(PatientID: string, shade: number, tags = {}) {
  return Object.fromEntries(
    ['R', 'L'].map((side, i) => [
      `in/${shade}${side}.dcm`,
      dicomFile(shade + i, { PatientID, ImageLaterality: side, ...tags }),
    ]),
  );
}

/** An engine with a project that has imported `in`, and analyses nothing. */
export async function clinic(files: Record<string, Uint8Array | string>, policy: Partial<Policy> = {}) {
  const folder = scratch(files);
  const engine = await startEngine(folder.path());
  const { api, workstation } = engine;
  await api.createProject.mutate({ parent: folder.path(), name: 'p' });
  if (workstation.current) workstation.current.analyse = () => undefined;
  await api.setGrader.mutate('A');
  await api.screening.setPolicy.mutate(policy);
  const bring = async (name: string) => {
    await api.project.import.mutate([folder.path(name)]);
    await engine.idle();
  };
  await importFiles({ project: workstation.open(folder.path('p')).project, worker }, [folder.path('in')]);

  const visits = () => everyVisit(api);
  async function viewAs(grader: string, index = 0) {
    await api.setGrader.mutate(grader);
    return api.screening.visit.query((await visits())[index].id);
  }
  async function sign(grader: string, read: VisitRead, index = 0) {
    const { id, version } = await viewAs(grader, index);
    return api.screening.sign.mutate({ visitId: id, version, read });
  }
  const close = () => [engine, folder].forEach((each) => each[Symbol.dispose]());
  return { ...engine, folder, bring, visits, viewAs, sign, [Symbol.dispose]: close };
}
