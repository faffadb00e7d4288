import { computed, ref, shallowRef, watch, type ComputedRef, type Ref } from 'vue';
import type { Comment } from '../../shared/annotation/study.ts';
import { clamp, type Point } from '../../shared/geometry.ts';
import { pinMark } from '../canvas/marks.ts';
import type { Tool } from '../canvas/tools/tool.ts';
import type { Marks } from '../canvas/viewer.ts';
import type { Entry } from '../engine/client.ts';

export interface Pins {
  open: ComputedRef<Comment[]>;
  marks: ComputedRef<Marks[]>;
  /** While true, `tool` takes the next click on the photo as `point`. */
  placing: Ref<boolean>;
  tool: ComputedRef<Tool | undefined>;
  point: Ref<Point | undefined>;
}

/** The comments that are pinned to a photo, and the placing of a new one. */
export function usePins(entry: () => Entry): Pins {
  const open = computed(() => entry().comments.filter(({ done }) => !done));
  const placing = ref(false);
  const point = shallowRef<Point>();
  const nothing = (): void => undefined;
  const tool: Tool = {
    busy: () => placing.value,
    down: nothing,
    move: nothing,
    up({ x, y }) {
      point.value = { x: clamp(x, 0, entry().width), y: clamp(y, 0, entry().height) };
      placing.value = false;
    },
    cancel: () => (placing.value = false),
  };
  watch(
    () => entry().id,
    () => {
      placing.value = false;
      point.value = undefined;
    },
  );
  return {
    open,
    placing,
    point,
    tool: computed(() => (placing.value ? tool : undefined)),
    marks: computed(() => open.value.map((comment, i) => pinMark(comment.point, i + 1))),
  };
}
