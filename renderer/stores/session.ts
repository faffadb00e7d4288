import { defineStore } from 'pinia';
import { computed, ref, shallowRef } from 'vue';
import { addressProject, api, signIn, WINDOW, type Answers } from '../engine/client.ts';
import { forgetPictures } from '../engine/pictures.ts';
import { useNotices } from './notices.ts';
import { useWorklist } from './worklist.ts';
import { useDrafts } from './drafts.ts';
import { useVisits } from './visits.ts';

export type JobStatus = NonNullable<Answers['state']['project']>['jobs'][number];

const RETRY_MS = 1000;

/** The connection to the engine, and what the engine has open. */
export const useSession = defineStore('session', () => {
  const link = ref<'connecting' | 'live' | 'lost' | 'refused'>('connecting');
  const state = shallowRef<Answers['state']>();
  const backend = shallowRef<Answers['backend']>();
  const jobs = shallowRef<JobStatus[]>([]);
  /** Files in the watched folder whose import was cancelled or failed. */
  const heldBack = ref(0);
  const project = computed(() => state.value?.project ?? null);
  /** On the screens that have no signature after which to reveal it. */
  const modelHidden = computed(
    () => Boolean(state.value?.blankStart) || Boolean(project.value?.policy.gradeThenReveal),
  );
  const notices = useNotices();
  const worklist = useWorklist();
  const visits = useVisits();

  async function refresh(): Promise<void> {
    const next = await api.state.query();
    if (next.project?.key !== project.value?.key) {
      if (project.value) notices.forget();
      worklist.clear();
      visits.clear();
      forgetPictures();
    }
    if (state.value?.grader && next.grader !== state.value.grader) {
      // The last grader's outcome must not lie under the next one's blind read.
      notices.forget('signed');
      const text = `Work is now recorded under the name ${next.grader ?? ''}.`;
      notices.show({ tone: document.hasFocus() ? 'info' : 'result', text, topic: 'grader' });
    }
    addressProject(next.project?.key ?? '');
    state.value = next;
    jobs.value = next.project?.jobs ?? [];
    heldBack.value = next.project?.watched ? await api.project.heldBack.query() : 0;
    if (next.project) await Promise.all([worklist.load(), visits.load()]);
  }

  /** Events are handled strictly in order, so a slow refresh cannot overwrite a later result. */
  async function follow(): Promise<void> {
    for await (const event of await api.events.query()) {
      if (event.type === 'refresh') await refresh();
      else if (event.type === 'photo') worklist.update(event.entry);
      else if (event.type === 'visit') visits.update(event.visit);
      else if (event.type === 'jobs') jobs.value = event.jobs;
      else if (event.type === 'notice') notices.show(event);
      else if (event.window !== WINDOW) {
        if (event.type === 'layers') useDrafts().noteChange(event.photoId);
        else if (event.visitId === visits.selectedId) visits.enteredElsewhere++;
      }
      link.value = 'live';
    }
  }

  async function enter(): Promise<boolean> {
    const { admitted, restarted } = await signIn();
    if (restarted) notices.show({ tone: 'problem', text: 'The engine stopped and has been started again.' });
    return admitted;
  }

  async function connect(): Promise<void> {
    // A restarted engine's address differs only in its token, so it arrives without a new page.
    window.addEventListener('hashchange', () => {
      if (link.value === 'refused') location.reload();
      else void enter();
    });
    if (!(await enter())) {
      link.value = 'refused';
      return;
    }
    api.backend.query().then((answer) => (backend.value = answer), notices.fail);
    for (;;) {
      await follow().catch(() => undefined);
      link.value = 'lost';
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
  }

  return { link, state, backend, jobs, heldBack, project, modelHidden, connect };
});
