// Every kind of job that the app runs: its lane, how it is performed, and what follows its end.
import { rmSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { may, type Permission, type Person } from '../../../shared/accounts.ts';
import type { Notice } from '../../../shared/notices.ts';
import { TASK_NAMES } from '../../../shared/models.ts';
import { evaluateProject } from '../jobs/evaluateProject.ts';
import type { StagedContext } from '../jobs/job.ts';
import { makeSample } from '../jobs/sample/makeSample.ts';
import { runStudy } from '../jobs/study/runStudy.ts';
import { spreadLabels } from '../jobs/study/spreadLabels.ts';
import { refitProject } from '../jobs/train/refitProject.ts';
import { trainingFolder } from '../jobs/train/training.ts';
import { trainProject } from '../jobs/train/trainProject.ts';
import { METHODS } from '../../../shared/methods.ts';
import type { JobStatus } from '../jobs/lane.ts';
import { describeConsensus, makeConsensus } from '../jobs/makeConsensus.ts';
import { measureProject } from '../jobs/measureProject.ts';
import type { JobEnd, JobRequest } from '../project/jobRecords.ts';
import type { Emit } from './events.ts';
import * as files from './fileJobs.ts';
import { isOfWatchedFolder, type FolderWatch } from './folderWatch.ts';
import type { OpenProject } from './openProject.ts';
import type { ProjectAnalysis } from './projectAnalysis.ts';
import { discardUploads } from './uploads.ts';

/** Jobs in one lane take turns. Lanes run side by side. */
export const LANES = ['files', 'analysis', 'training', 'scoring', 'research'] as const;
export type LaneName = (typeof LANES)[number];

export type RequestOf<Kind> = Extract<JobRequest, { kind: Kind }>;

/** What a job may use of the app. */
export interface JobHost {
  open: OpenProject;
  analysis: ProjectAnalysis;
  watch: FolderWatch;
  allowed: (path: string) => boolean;
  emit: Emit;
}

interface JobKind<Request> {
  lane: LaneName;
  /** Who may see the job and its messages, and cancel it. The default is an administrator. */
  needs?: Permission;
  /** On-screen text that distinguishes a job from others of its kind. */
  detail?: (request: Request) => string;
  /** Whether a running job also picks up work that arrives after it began. */
  takesNewWork?: (request: Request) => boolean;
  /** Returns what to tell the user. */
  perform: (job: StagedContext, request: Request, host: JobHost) => Promise<Notice | undefined>;
  /** Called as soon as the job is cancelled or fails. */
  onStop?: (request: Request, host: JobHost) => void;
  /** Removes the output of a cancelled or failed job. A job interrupted by closing the project keeps its output, to resume. */
  discard?: (request: Request, host: JobHost) => Promise<void>;
  onEnd?: (request: Request, end: JobEnd, host: JobHost) => void;
}

const destination = ({ out }: { out: string }): string => `to ${basename(dirname(out)) || dirname(out)}`;

const JOB_KINDS: { [Kind in JobRequest['kind']]: JobKind<RequestOf<Kind>> } = {
  import: {
    lane: 'files',
    needs: 'screen',
    detail(request) {
      if (isOfWatchedFolder(request)) return 'from the watched folder';
      if (request.staged) return 'the files that were copied in';
      const [first, ...others] = request.paths;
      return basename(first) + (others.length > 0 ? ` and ${others.length} more` : '');
    },
    takesNewWork: isOfWatchedFolder,
    perform: files.performImport,
    onStop(request, { watch }) {
      if (isOfWatchedFolder(request)) watch.holdBack();
    },
    onEnd(request, _, { open, emit }) {
      if (request.staged) discardUploads(open.project, request.paths);
      emit({ type: 'layers', photoId: null });
      // Files can bring layers and assignments.
      if (!isOfWatchedFolder(request)) emit({ type: 'refresh' });
    },
  },
  export: {
    lane: 'files',
    detail: (request) => `${request.format} ${destination(request)}`,
    perform: files.performExport,
    discard: files.discardExport,
  },
  backup: {
    lane: 'scoring',
    detail: destination,
    perform: files.performBackup,
    discard: files.discardBackup,
  },
  sample: {
    lane: 'files',
    async perform(job, _, { open }) {
      await makeSample(job);
      open.analyse();
    },
  },
  consensus: {
    lane: 'files',
    needs: 'arbitrate',
    async perform(job, request) {
      return {
        tone: 'result',
        text: describeConsensus(await makeConsensus(job, request), request),
        made: { screen: 'study' },
      };
    },
    onEnd: (_request, _end, { emit }) => emit({ type: 'layers', photoId: null }),
  },
  measure: {
    lane: 'scoring',
    needs: 'annotate',
    takesNewWork: () => true,
    perform: (job) => measureProject(job).then(() => undefined),
  },
  check: { lane: 'scoring', perform: files.performCheck },
  analyse: {
    lane: 'analysis',
    needs: 'annotate',
    takesNewWork: () => true,
    async perform(job, _, { open, analysis }) {
      await analysis.run(job, () => [...open.viewing.values()].flat());
    },
    onStop(_, { analysis }) {
      analysis.paused = true;
    },
  },
  train: {
    lane: 'training',
    detail: ({ target }) => (target === 'refit' ? 'Refitting on the bundled models' : TASK_NAMES[target]),
    async perform(job, request, { open }) {
      const { version, adopted } = await (request.target === 'refit'
        ? refitProject(job, request.minutes, request.actor)
        : trainProject(job, request, request.actor));
      if (adopted) open.takeUpModels();
      // Its only purpose is to propose the layers on the other photos.
      if (adopted && request.target === 'layers') open.analyse();
      const verdict = adopted ? 'is now in use' : 'is not in use, because its comparison raised doubts';
      return {
        tone: 'result',
        text: `Retraining has finished. Version ${version} ${verdict}.`,
        made: { screen: 'retraining' },
      };
    },
    onEnd(_, end, { open }) {
      if (end === 'cancelled') rmSync(trainingFolder(open.project), { recursive: true, force: true });
    },
  },
  evaluate: {
    lane: 'scoring',
    async perform(job, _, { open }) {
      open.evaluation = await evaluateProject(job, open.models);
    },
  },
  study: {
    lane: 'research',
    detail: ({ method }) => METHODS[method].title,
    async perform(job, request) {
      const { title } = await runStudy(job, request);
      return { tone: 'result', text: `${title} has finished.`, made: { screen: 'methods' } };
    },
  },
  spread: {
    lane: 'research',
    async perform(job, { features }, { open }) {
      open.spread = await spreadLabels(job, features);
    },
  },
};

export const kindOf = ({ kind }: JobRequest): JobKind<JobRequest> => JOB_KINDS[kind] as JobKind<JobRequest>;

export const permissionFor = ({ kind }: Pick<JobRequest, 'kind'>): Permission =>
  JOB_KINDS[kind].needs ?? 'administer';

export const jobsFor = (jobs: readonly JobStatus[], person: Person): JobStatus[] =>
  jobs.filter((job) => may(person, permissionFor(job)));
