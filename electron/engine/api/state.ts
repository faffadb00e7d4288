// What a page needs to know before anything else, as far as its caller may know it.
import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import { may, type AccountRole, type Person } from '../../../shared/accounts.ts';
import type { Blindness, StudyDesign } from '../../../shared/annotation/study.ts';
import type { OwnLayer } from '../../../shared/ownLayers.ts';
import type { Purpose } from '../../../shared/purposes.ts';
import { blindnessAnywhere } from '../annotation/blinding.ts';
import type { JobStatus } from '../jobs/lane.ts';
import { startsBlank } from '../project/accounts.ts';
import { hasAssignment } from '../project/assignments.ts';
import { ownLayersOf } from '../project/ownLayers.ts';
import { policyOf, type Policy } from '../project/policy.ts';
import { isProject } from '../project/project.ts';
import { designOf } from '../project/studyDesign.ts';
import { purposeOf } from '../screening/purpose.ts';
import { callerOf } from './caller.ts';
import { jobsFor } from './jobKinds.ts';
import type { OpenProject } from './openProject.ts';
import type { Context } from './trpc.ts';

interface ProjectState {
  name: string;
  /** Empty for a colleague on the network. */
  folder: string;
  key: string;
  jobs: JobStatus[];
  purpose: Purpose;
  isSample: boolean;
  policy: Policy;
  ownLayers: OwnLayer[];
  design: StudyDesign;
  /** Whether photos are assigned to the caller, and what is hidden from them on any. */
  assigned: boolean;
  blind: Blindness;
  watched: { folder: string; found: boolean } | null;
}

export interface State {
  /** The name of the project, if the caller must sign in to it. */
  locked: string | null;
  onNetwork: boolean;
  shared: boolean;
  grader: string | null;
  role: AccountRole | null;
  blankStart: boolean;
  home: string;
  recent: { folder: string; name: string }[];
  model: string | undefined;
  olderModels: boolean;
  project: ProjectState | null;
}

function projectState({ workstation, address }: Context, open: OpenProject, person: Person): ProjectState {
  const { db, folder } = open.project;
  const watched = may(person, 'screen') ? workstation.watched : null;
  return {
    name: basename(folder),
    folder: address === null ? folder : '',
    key: open.key,
    jobs: jobsFor(open.jobs, person),
    purpose: may(person, 'screen') ? purposeOf(db) : 'annotation',
    isSample: folder === workstation.sampleFolder,
    policy: policyOf(db),
    ownLayers: ownLayersOf(db),
    design: designOf(db),
    assigned: person.name !== null && hasAssignment(db, person.name),
    blind: blindnessAnywhere(db, person),
    watched:
      watched === null
        ? null
        : { folder: may(person, 'administer') ? watched : '', found: existsSync(watched) },
  };
}

export function stateFor(context: Context): State {
  const { current, settings, home } = context.workstation;
  const caller = callerOf(context);
  const state: State = {
    locked: null,
    onNetwork: context.address !== null,
    shared: context.sharing.status !== null,
    grader: null,
    role: null,
    blankStart: false,
    home: '',
    recent: [],
    model: undefined,
    olderModels: false,
    project: null,
  };
  if (!caller) return { ...state, locked: basename(current?.project.folder ?? '') };
  const { person, session } = caller;
  return {
    ...state,
    ...(session === null && {
      home,
      recent: settings.recent.filter(isProject).map((folder) => ({ folder, name: basename(folder) })),
    }),
    grader: person.name,
    role: person.role,
    blankStart:
      session && current ? startsBlank(current.project.db, session.account.id) : settings.blankStart,
    model: current?.models.version,
    olderModels: (current?.olderModels ?? false) && may(person, 'administer'),
    project: current && projectState(context, current, person),
  };
}
