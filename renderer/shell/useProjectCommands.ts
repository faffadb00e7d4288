import {
  Archive,
  DatabaseBackup,
  FileDown,
  FolderDown,
  FolderInput,
  ShieldCheck,
  SquarePlus,
} from '@lucide/vue';
import type { Component } from 'vue';
import { codesOf } from '../../shared/words.ts';
import { api, desktop } from '../engine/client.ts';
import { useKeys, type Shortcut } from '../parts/keys.ts';
import { closeProject } from '../project/closeProject.ts';
import { useDialogs } from '../stores/dialogs.ts';
import { useIntake } from '../stores/intake.ts';
import { useNavigation } from '../stores/navigation.ts';
import { useSession } from '../stores/session.ts';
import { SCREENS } from './screens.ts';

/** Registers the commands that work on every screen of a project, and returns those of the project's menu. */
export function useProjectCommands(): (Shortcut & { icon: Component })[] {
  const intake = useIntake();
  const dialogs = useDialogs();
  const navigation = useNavigation();
  const session = useSession();
  const screening = (): boolean => session.allows('screen');
  const administering = (): boolean => session.allows('administer');
  const atThisMachine = (): boolean => !session.state?.onNetwork;

  const withFolder = (title: string, use: (folder: string) => Promise<void>) => async () => {
    const folder = await dialogs.chooseFolder(title);
    if (folder !== null) await use(folder);
  };

  function step(by: number): void {
    const screens = codesOf(SCREENS).filter((each) => SCREENS[each].workspace && navigation.mayOpen(each));
    const at = navigation.screen ? screens.indexOf(navigation.screen) + by : Math.min(by, 0);
    navigation.go(screens[(at + screens.length) % screens.length]);
  }

  const inBrowser = [
    {
      icon: FolderInput,
      keys: [],
      label: 'Import from an allowed folder',
      when: screening,
      run: withFolder('Import a folder', (folder) => intake.begin({ paths: [folder] })),
    },
    {
      icon: SquarePlus,
      keys: [],
      label: 'Open in a new tab',
      when: atThisMachine,
      run: async () => window.open(await api.invite.mutate(), '_blank', 'noopener'),
    },
  ];
  const menu = [
    {
      icon: FolderDown,
      keys: ['I'],
      label: 'Import a folder',
      when: screening,
      run: () => intake.choose('folders'),
    },
    {
      icon: FileDown,
      keys: ['Shift+I'],
      label: 'Import files',
      when: screening,
      run: () => intake.choose('files'),
    },
    ...(desktop ? [] : inBrowser),
    {
      icon: DatabaseBackup,
      keys: [],
      label: 'Back up the project',
      when: administering,
      run: withFolder('Where the backup goes', (folder) => api.project.backUp.mutate(folder)),
    },
    {
      icon: ShieldCheck,
      keys: [],
      label: 'Check the project for damage',
      when: administering,
      run: () => api.project.check.mutate(),
    },
    {
      icon: Archive,
      keys: [],
      label: 'Close the project',
      when: () => atThisMachine() && (!session.state?.shared || administering()),
      run: closeProject,
    },
  ];

  useKeys('Go to', [
    { keys: ['Alt+Home'], label: 'Home', run: () => navigation.go('home') },
    ...codesOf(SCREENS).map((screen) => ({
      keys: [`Alt+${SCREENS[screen].key}`],
      label: SCREENS[screen].name,
      detail: SCREENS[screen].does,
      run: () => navigation.go(screen),
      when: () => navigation.mayOpen(screen),
    })),
    {
      keys: ['M', 'Shift+M'],
      label: 'Next or previous screen',
      each: ['Next screen', 'Previous screen'],
      run: (i) => step(i ? -1 : 1),
    },
  ]);
  useKeys('Project', [
    ...menu,
    {
      keys: ['Ctrl+E'],
      label: 'Export',
      when: administering,
      detail: 'reports to print, grades, masks or a work package',
      run: () => navigation.export(),
    },
    {
      keys: ['Ctrl+,'],
      label: 'Settings',
      when: administering,
      detail: 'the protocol, second reads, outcomes and the watched folder',
      run: () => (navigation.dialog = 'settings'),
    },
    {
      keys: ['Shift+U'],
      label: 'Change who is working',
      detail: 'enter your name, sign out or lock the screen',
      run: dialogs.handOver,
    },
    {
      keys: [],
      label: 'Change your password',
      when: () => Boolean(session.state?.role),
      run: () => (navigation.dialog = 'password'),
    },
    {
      keys: ['Shift+N'],
      label: 'Analyse the photos that are waiting',
      run: () => api.project.analyse.mutate(),
    },
    {
      keys: ['Ctrl+J'],
      label: 'Show or hide jobs and messages',
      run: () => (navigation.activityShown = !navigation.activityShown),
    },
  ]);
  return menu;
}
