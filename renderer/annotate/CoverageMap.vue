<script setup lang="ts">
import { computed, shallowRef, useTemplateRef, watch, watchPostEffect } from 'vue';
import {
  cellsWithin,
  closeUpScale,
  COVERAGE_GRID,
  nextUnseen,
  shareSeen,
} from '../../shared/annotation/coverage.ts';
import { toRunLengths } from '../../shared/masks/coding.ts';
import { EMPTY, forEachSpan, fromPixels, sameMask, subtract, union } from '../../shared/masks/mask.ts';
import type { Viewer } from '../canvas/viewer.ts';
import { api } from '../engine/client.ts';
import { useKeys } from '../parts/keys.ts';
import type { PhotoEditor } from './photoEditor.ts';
import { clamp } from '../../shared/geometry.ts';

/** A part that only flew past during a pan has not been seen. */
const DWELL_MS = 350;
const ROOM = { width: 140, height: 100 };

const props = defineProps<{
  editor: PhotoEditor;
  /** A new object whenever the view moves. */ view: { viewer: Viewer } | undefined;
}>();
const canvas = useTemplateRef('canvas');
const seen = shallowRef(EMPTY);
const fit = computed(() =>
  Math.min(ROOM.width / props.editor.size.width, ROOM.height / props.editor.size.height),
);
const width = computed(() => Math.ceil(props.editor.size.width * fit.value));
const height = computed(() => Math.ceil(props.editor.size.height * fit.value));
const small = computed(() => props.editor.photo.shrunk({ width: width.value, height: height.value }));
const retina = computed(() => {
  const { data } = props.editor.photo.shrunk(COVERAGE_GRID);
  const differs = (cell: number): boolean =>
    [0, 1, 2].some((c) => Math.abs(data[cell * 4 + c] - data[c]) > 12);
  return fromPixels(Array.from({ length: data.length / 4 }, (_, cell) => Number(differs(cell))));
});
const share = computed(() => shareSeen(retina.value, seen.value));

watch(
  () => props.editor.loaded.seen,
  (stored) => (seen.value = union(seen.value, stored)),
  { immediate: true },
);
watch(
  [() => props.view, () => props.editor],
  ([view, editor], _, onCleanup) => {
    const timer = setTimeout(() => {
      if (!view || view.viewer.view.scale * devicePixelRatio < closeUpScale(editor.size) * 0.99) return;
      const cells = union(seen.value, cellsWithin(view.viewer.visible, editor.size));
      if (sameMask(cells, seen.value)) return;
      seen.value = cells;
      const { photo, editing } = editor.work;
      // Each call carries all that was seen, so one that is lost is made good by the next.
      api.annotation.markSeen
        .mutate({ photoId: photo.id, author: editing.author, cells: toRunLengths(cells) })
        .catch(() => undefined);
    }, DWELL_MS);
    onCleanup(() => clearTimeout(timer));
  },
  { immediate: true },
);

watchPostEffect(() => {
  const pen = canvas.value?.getContext('2d');
  if (!pen) return;
  pen.putImageData(small.value, 0, 0);
  const across = width.value / COVERAGE_GRID.width;
  const down = height.value / COVERAGE_GRID.height;
  pen.beginPath();
  forEachSpan(subtract(retina.value, seen.value), COVERAGE_GRID.width, (y, left, right) =>
    pen.rect(left * across, y * down, (right - left) * across, down),
  );
  pen.fillStyle = '#222c';
  pen.fill();
  const box = props.view?.viewer.visible;
  const x = width.value / props.editor.size.width;
  const y = height.value / props.editor.size.height;
  pen.strokeStyle = '#fff';
  if (box) pen.strokeRect(box.x * x, box.y * y, box.width * x, box.height * y);
});

/** The present zoom, but close enough to count, and no closer than 1:1: a review leaves it far closer. */
function scaleOf(viewer: Viewer): number {
  return clamp(viewer.view.scale * devicePixelRatio, closeUpScale(props.editor.size), 1) / devicePixelRatio;
}

function goToUnseen(): void {
  const viewer = props.view?.viewer;
  if (!viewer) return;
  const scale = scaleOf(viewer);
  const point = nextUnseen(
    retina.value,
    seen.value,
    { width: viewer.pane.width / scale, height: viewer.pane.height / scale },
    props.editor.size,
  );
  if (point) viewer.centreOn(point, scale);
  else props.editor.say('You have seen all of the retina zoomed in.');
}

function goToClick({ offsetX, offsetY }: MouseEvent): void {
  const viewer = props.view?.viewer;
  const { size } = props.editor;
  viewer?.centreOn(
    { x: (offsetX / width.value) * size.width, y: (offsetY / height.value) * size.height },
    scaleOf(viewer),
  );
}

useKeys('Review', [{ keys: ['N'], label: 'Go to the next part that you have not seen', run: goToUnseen }]);
</script>

<template>
  <section class="coverage" aria-label="Coverage">
    <div class="stack grow">
      <h2>{{ Math.floor(share * 100) }}% seen close up</h2>
      <p v-if="share < 1" class="small quiet">The dark parts are still to be seen.</p>
      <button class="small" @click="goToUnseen">Next part <kbd>N</kbd></button>
    </div>
    <canvas ref="canvas" :width :height @click="goToClick" />
  </section>
</template>

<style scoped>
.side > .coverage {
  flex-direction: row;
  align-items: center;
}
.stack {
  gap: 4px;
}
canvas {
  cursor: pointer;
}
</style>
