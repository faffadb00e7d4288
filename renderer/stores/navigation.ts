import { useSessionStorage } from '@vueuse/core';
import { defineStore } from 'pinia';
import { computed, reactive, ref, shallowRef, watch } from 'vue';
import { useRouter } from 'vue-router';
import type { ExportFormat } from '../../shared/exports.ts';
import type { Recipient } from '../../shared/letters/texts.ts';
import type { Purpose } from '../../shared/purposes.ts';
import type { VisitQuery } from '../../shared/screening/lists.ts';
import { codesOf } from '../../shared/words.ts';
import { SCREENS, WORKSPACES, type Screen } from '../shell/screens.ts';
import { useSession } from './session.ts';
import { useVisits } from './visits.ts';
import { useWorklist } from './worklist.ts';

/** Where in the open project this window is, and the ways to go elsewhere. */
export const useNavigation = defineStore('navigation', () => {
  const router = useRouter();
  const session = useSession();
  const visits = useVisits();
  const worklist = useWorklist();
  /** Undefined on the home page. */
  const screen = computed(() => codesOf(SCREENS).find((each) => each === router.currentRoute.value.name));
  const workspace = computed(() => screen.value && SCREENS[screen.value].workspace);
  const lastIn = reactive<Partial<Record<Purpose, Screen>>>({});
  /** So that a reload comes back to the same screen. */
  const place = useSessionStorage('place', { project: '', screen: '' });
  const dialog = ref<'settings' | 'shortcuts' | 'palette' | 'password'>();
  const exporting = ref<ExportFormat>();
  /** The visit whose letters are shown. */
  const letters = shallowRef<{ visitId: number; patient: string; initial?: Recipient }>();
  const activityShown = ref(false);
  /** Set by this window just before it makes a project, which then starts in its workspace. */
  const creating = ref(false);

  const mayOpen = (name: Screen): boolean => session.allows(SCREENS[name].needs);
  const go = (name: Screen | 'home'): void =>
    void router.push({ name: name === 'home' || mayOpen(name) ? name : 'home' });

  watch(screen, (now) => {
    if (workspace.value) lastIn[workspace.value] = now;
    // A locked screen comes back to where it was.
    if (session.state?.locked === null)
      place.value = { project: session.project?.key ?? '', screen: now ?? '' };
  });
  watch(
    () => session.project?.key,
    (key) => {
      const kept = codesOf(SCREENS).find(
        (each) => each === place.value.screen && key === place.value.project,
      );
      const start = creating.value && session.project && WORKSPACES[session.project.purpose].startsOn;
      for (const each of codesOf(WORKSPACES)) lastIn[each] = undefined;
      creating.value = activityShown.value = false;
      dialog.value = exporting.value = letters.value = undefined;
      go(start || (kept ?? 'home'));
    },
  );

  return {
    screen,
    workspace,
    dialog,
    exporting,
    letters,
    activityShown,
    creating,
    go,
    mayOpen,
    enter: (purpose: Purpose) => go(lastIn[purpose] ?? WORKSPACES[purpose].opensOn),
    /** With the format that suits the workspace, unless one is named. */
    export(format?: ExportFormat) {
      const screening = (workspace.value ?? session.project?.purpose) === 'screening';
      exporting.value = format ?? (screening ? 'reports' : 'idrid');
    },
    openPhoto(id: number | null, on: Screen = 'photos') {
      worklist.selectedId = id ?? worklist.selectedId;
      worklist.grid = false;
      go(on);
    },
    openVisit(id: number) {
      visits.selectedId = id;
      go('visits');
    },
    /** At the top of the list, once that has come. */
    openVisits(filter: VisitQuery['filter']) {
      Object.assign(visits.query, { filter, sort: 'risk', search: '' });
      visits.selectedId = undefined;
      go('visits');
    },
  };
});
