import { defineStore } from 'pinia';
import { computed, ref, shallowRef } from 'vue';
import { may, type Permission } from '../../shared/accounts.ts';
import { PROTOCOLS } from '../../shared/screening/protocols/index.ts';
import { addressProject, api, redeemToken, WINDOW, type Answers } from '../engine/client.ts';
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
  const modelHidden = computed(() =>
    [state.value?.blankStart, project.value?.policy.gradeThenReveal, project.value?.blind.model].some(
      Boolean,
    ),
  );
  const notices = useNotices();
  const worklist = useWorklist();
  const visits = useVisits();

  const allows = (permission: Permission): boolean =>
    may({ name: null, role: state.value?.role ?? null }, permission);
  let stream = new AbortController();
  let wake: (() => void) | undefined;
  let changingHands: Promise<unknown> = Promise.resolve();
  /** Counts the times that the screen has been locked, so that an answer from before cannot unlock it. */
  let locks = 0;

  function show(next: Answers['state']): void {
    if (next.project?.key !== project.value?.key) {
      if (project.value) notices.forget();
      worklist.clear();
      visits.changeProject(project.value?.key, next.project?.key);
      forgetPictures();
    } else if (
      next.project &&
      next.project.policy.protocol !== project.value?.policy.protocol &&
      allows('screen')
    ) {
      const text = `The protocol is now ${PROTOCOLS[next.project.policy.protocol].name}. Check the outcome of any read that you have begun.`;
      notices.show({ tone: 'result', text, topic: 'protocol' });
    }
    if (state.value?.grader && next.grader && next.grader !== state.value.grader) {
      // The last grader's outcome must not lie under the next one's blind read.
      notices.forget('signed');
      const text = `Work is now recorded under the name ${next.grader}.`;
      notices.show({ tone: document.hasFocus() ? 'info' : 'result', text, topic: 'grader' });
    }
    addressProject(next.project?.key ?? '');
    state.value = next;
    jobs.value = next.project?.jobs ?? [];
  }

  async function readState(): Promise<void> {
    const before = locks;
    const next = await api.state.query();
    if (before === locks) show(next);
  }

  async function refresh(): Promise<void> {
    await readState();
    heldBack.value = project.value?.watched ? await api.project.heldBack.query() : 0;
    if (project.value) await Promise.all([worklist.load(), allows('screen') && visits.load()]);
  }

  function lock(): void {
    if (!state.value?.project) return;
    locks++;
    stream.abort();
    show({ ...state.value, locked: state.value.project.name, project: null, grader: null, role: null });
  }

  /** For a request that changes who is signed in. */
  async function reconnectAfter(request: Promise<unknown>): Promise<void> {
    changingHands = request.catch(() => undefined);
    await request;
    wake?.();
  }

  /** Events are handled strictly in order, so a slow refresh cannot overwrite a later result. */
  async function follow(): Promise<void> {
    const { signal } = (stream = new AbortController());
    try {
      for await (const event of await api.events.query(undefined, { signal })) {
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
    } finally {
      stream.abort();
    }
  }

  /** Returns whether to go on at once. The engine ends a window's events when its user changes. */
  async function followOrWait(): Promise<boolean> {
    await changingHands;
    await readState();
    if (state.value?.locked !== null) {
      link.value = 'live';
      return false;
    }
    if (!backend.value) api.backend.query().then((answer) => (backend.value = answer), notices.fail);
    await follow();
    return true;
  }

  async function enter(): Promise<boolean> {
    const { admitted, restarted } = await redeemToken();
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
    for (;;) {
      const before = locks;
      const goOn = await followOrWait().catch(() => {
        if (before === locks) link.value = 'lost';
        return false;
      });
      if (!goOn) await new Promise<void>((resolve) => setTimeout((wake = resolve), RETRY_MS));
    }
  }

  return {
    link,
    state,
    backend,
    jobs,
    heldBack,
    project,
    modelHidden,
    allows,
    connect,
    lock,
    reconnectAfter,
  };
});
