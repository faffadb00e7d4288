<script setup lang="ts">
import { computed, ref, useTemplateRef } from 'vue';
import { fileName } from '../../shared/words.ts';
import { useDisplay } from '../stores/display.ts';
import type { Wash } from '../../shared/masks/compose.ts';
import PhotoCanvas from './PhotoCanvas.vue';
import type { PhotoPixels } from './photoPixels.ts';
import type { Marks, Viewer } from './viewer.ts';
import type { Tool } from './tools/tool.ts';
import ViewBar from './ViewBar.vue';

defineProps<{
  photoId: number;
  name: string;
  photo: PhotoPixels | undefined;
  failure: string | undefined;
  washes: readonly Wash[];
  marks: readonly Marks[];
  tool?: Tool;
}>();
const emit = defineEmits<{ view: [viewer: Viewer] }>();

const display = useDisplay();
const canvas = useTemplateRef('canvas');
const viewer = computed(() => canvas.value?.viewer);
const scale = ref(1);

function onView(moved: Viewer): void {
  scale.value = moved.view.scale;
  emit('view', moved);
}

defineExpose({ viewer });
</script>

<template>
  <main class="pane">
    <ViewBar :canvas :scale
      ><h2 class="grow clip" :title="name">{{ fileName(name) }}</h2></ViewBar
    >
    <slot name="above" />
    <div class="photo">
      <PhotoCanvas
        ref="canvas"
        :photo-id
        :photo
        :washes
        :marks="display.peeking ? [] : marks"
        :look="display.look"
        :tool
        :panning="display.panning"
        @view="onView"
      />
      <p v-if="failure" class="centred caution" role="alert">
        This photo cannot be shown. {{ failure }} Import it again to repair the project's copy.
      </p>
    </div>
    <slot name="below" />
  </main>
</template>

<style scoped>
.pane {
  container-type: inline-size;
  display: flex;
  flex-direction: column;
}
.photo {
  flex: 1;
  position: relative;
}
.centred {
  position: relative;
}
</style>
