// The workspaces of the rail, and the screens in each.
import { BrainCircuit, PenTool, ScanEye } from '@lucide/vue';
import type { Component } from 'vue';
import type { Permission } from '../../shared/accounts.ts';
import type { Purpose } from '../../shared/purposes.ts';

/** In the order that M steps through. `key` goes with Alt, and `does` is what the command palette searches. */
export const SCREENS = {
  intake: {
    name: 'Intake',
    needs: 'screen',
    workspace: 'screening',
    key: '1',
    does: 'confirm, move, correct or erase patients',
  },
  visits: {
    name: 'Visits',
    needs: 'screen',
    workspace: 'screening',
    key: '2',
    does: 'read, sign, amend and arbitrate',
  },
  referrals: {
    name: 'Referrals',
    needs: 'screen',
    workspace: 'screening',
    key: '3',
    does: 'see who is referred, and by when',
  },
  letters: {
    name: 'Letters',
    needs: 'screen',
    workspace: 'screening',
    key: 'L',
    does: 'print and send letters, or edit the letterhead',
  },
  quality: {
    name: 'Quality',
    needs: 'screen',
    workspace: 'screening',
    key: '4',
    does: "see graders' figures, missed disease and the audit trail",
  },
  photos: {
    name: 'Photos',
    needs: 'annotate',
    workspace: 'annotation',
    key: '5',
    does: 'browse, search and grade single photos',
  },
  annotate: {
    name: 'Annotate',
    needs: 'annotate',
    workspace: 'annotation',
    key: '6',
    does: 'draw, review and approve masks, or make a consensus',
  },
  compare: {
    name: 'Compare',
    needs: 'annotate',
    workspace: 'annotation',
    key: '7',
    does: "see where two people's masks differ",
  },
  study: {
    name: 'Study',
    needs: 'arbitrate',
    workspace: 'annotation',
    key: 'S',
    does: 'add layers, assign photos, set splits, or make a consensus by vote',
  },
  measurements: {
    name: 'Measurements',
    needs: 'annotate',
    workspace: 'annotation',
    key: 'M',
    does: 'count and measure lesions and vessels',
  },
  scores: {
    name: 'Scores',
    needs: 'administer',
    workspace: 'models',
    key: '8',
    does: "score the models on this project's labels",
  },
  model: {
    name: 'Model in use',
    needs: 'annotate',
    workspace: 'models',
    key: '9',
    does: 'see what it can and cannot do',
  },
  retraining: {
    name: 'Retraining',
    needs: 'administer',
    workspace: 'models',
    key: 'R',
    does: 'retrain, adopt, roll back, import or export models',
  },
  methods: {
    name: 'Methods',
    needs: 'administer',
    workspace: 'models',
    key: '0',
    does: 'run a published method, or spread labels',
  },
  team: {
    name: 'Team',
    needs: 'administer',
    workspace: undefined,
    key: 'T',
    does: 'manage accounts, or share the project on the network',
  },
} satisfies Record<
  string,
  { name: string; needs: Permission; workspace: Purpose | undefined; key: string; does: string }
>;

export type Screen = keyof typeof SCREENS;

interface Workspace {
  name: string;
  icon: Component;
  /** For choosing what a project is for. */
  about: string;
  tabs: Screen[];
  /** Where the rail goes first, and where an empty project starts. */
  opensOn: Screen;
  startsOn: Screen;
}

export const WORKSPACES: Record<Purpose, Workspace> = {
  screening: {
    name: 'Screening',
    icon: ScanEye,
    about: "Read patients' visits, sign them, and make referrals and reports.",
    tabs: ['intake', 'visits', 'referrals', 'letters', 'quality'],
    opensOn: 'visits',
    startsOn: 'intake',
  },
  annotation: {
    name: 'Annotation',
    icon: PenTool,
    about: 'Grade photos and draw lesion masks, to build a data set.',
    tabs: ['photos', 'annotate', 'compare', 'measurements', 'study'],
    opensOn: 'photos',
    startsOn: 'annotate',
  },
  models: {
    name: 'Models',
    icon: BrainCircuit,
    about: 'Score and retrain the models, and compare published methods.',
    tabs: ['model', 'retraining', 'scores', 'methods'],
    opensOn: 'model',
    startsOn: 'model',
  },
};
