<script setup lang="ts">
import { useTemplateRef, watchPostEffect } from 'vue';
import type { Candidate } from '../../shared/annotation/review.ts';
import { BUILT_IN } from '../../shared/layers.ts';
import { compose } from '../../shared/masks/compose.ts';
import { measure } from '../../shared/masks/mask.ts';
import type { PhotoPixels } from '../canvas/photoPixels.ts';
import { useDisplay } from '../stores/display.ts';

const SIDE = 112;
const props = defineProps<{ photo: PhotoPixels; lesion: Candidate; outlined: boolean; enhanced: boolean }>();
const canvas = useTemplateRef('canvas');
const display = useDisplay();

/** Every tile gets the same ground and twice the contrast, so that faint lesions can be compared. */
function stretch(pixels: Uint8ClampedArray): void {
  [170, 110, 70].forEach((ground, channel) => {
    const levels = pixels.filter((_, i) => i % 4 === channel).sort();
    const median = levels[levels.length >> 1];
    for (let i = channel; i < pixels.length; i += 4) pixels[i] = ground + 2 * (pixels[i] - median);
  });
}

watchPostEffect(() => {
  const { photo, lesion } = props;
  const { box } = measure(lesion.mask, photo.width);
  const context = Math.max(1.5 * Math.max(box.width, box.height), Math.min(photo.width, photo.height) / 28);
  const zoom = 2 ** Math.floor(Math.log2(SIDE / context));
  const [x, y] = [box.x + box.width / 2, box.y + box.height / 2].map((centre) =>
    Math.round(centre * zoom - SIDE / 2),
  );
  const patch = { x, y, width: SIDE, height: SIDE, zoom };
  const image = photo.read(patch);
  if (props.enhanced) stretch(image.data);
  // The lightest colour whatever the class: a sheet shows one class, and dark blue is lost at this size.
  const washes = [{ mask: lesion.mask, colour: BUILT_IN.MA.colour, outline: true }];
  compose(image.data, patch, photo.width, washes, { ...display.look, opacity: props.outlined ? 0.35 : 0 });
  canvas.value?.getContext('2d')?.putImageData(image, 0, 0);
});
</script>

<template>
  <canvas ref="canvas" :width="SIDE" :height="SIDE" />
</template>
