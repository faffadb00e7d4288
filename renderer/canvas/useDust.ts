import { computed, type ComputedRef } from 'vue';
import { showsRetina } from '../../shared/findings.ts';
import { api, type Entry } from '../engine/client.ts';
import { useLoaded } from '../parts/useLoaded.ts';
import { useDisplay } from '../stores/display.ts';
import { dustMark } from './marks.ts';
import type { Marks } from './viewer.ts';

/** Rings round the camera's dust in a photo, which a grader too could take for microaneurysms. */
export function useDust(predictionOf: () => Entry['prediction']): ComputedRef<Marks[]> {
  const display = useDisplay();
  function dusty(): number | null {
    const { id = null, findings } = predictionOf() ?? {};
    return findings && showsRetina(findings) && findings.dust ? id : null;
  }
  const { value: spots } = useLoaded(dusty, async () => {
    const id = dusty();
    return id === null ? [] : api.project.dustSpots.query(id);
  });
  return computed(() =>
    display.dustShown && !display.peeking && spots.value?.length ? [dustMark(spots.value)] : [],
  );
}
