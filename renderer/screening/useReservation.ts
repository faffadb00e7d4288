import { useIntervalFn } from '@vueuse/core';
import { onScopeDispose, watch } from 'vue';
import { api } from '../engine/client.ts';
import { useSession } from '../stores/session.ts';
import { useVisits } from '../stores/visits.ts';

const RENEW_MS = 20_000;

/** One after another, so that giving a visit up cannot overtake taking the next. */
let sending = Promise.resolve();

/** With accounts, keeps the open visit reserved for this grader. */
export function useReservation(): void {
  const session = useSession();
  const visits = useVisits();

  function reserve(visitId: number | null): void {
    if (!session.state?.role) return;
    sending = sending
      .then(async () => {
        if (visitId !== null && visitId !== visits.selectedId) return;
        const { taken } = await api.screening.reserve.mutate(visitId);
        // Two graders who sign at the same moment are offered the same visit, and the later one moves on.
        if (taken && visitId === visits.offeredId && visitId === visits.selectedId)
          await visits.passOver(visitId);
        else if (visitId === visits.offeredId) visits.offeredId = undefined;
      })
      // The next renewal tries again, and the engine refuses a signature that comes second.
      .catch(() => undefined);
  }

  const renew = (): void => reserve(visits.selected?.id ?? null);
  watch(
    [
      () => visits.selected?.id,
      () => visits.selected?.mine,
      () => visits.selected?.status,
      () => session.link,
    ],
    renew,
    { immediate: true },
  );
  useIntervalFn(renew, RENEW_MS);
  onScopeDispose(() => reserve(null));
}
