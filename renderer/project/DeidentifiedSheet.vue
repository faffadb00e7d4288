<script setup lang="ts">
import { computed, onWatcherCleanup, reactive, ref, watch } from 'vue';
import { api, type Answers } from '../engine/client.ts';
import JpegImage from '../parts/JpegImage.vue';

const PER_PAGE = 8;

const props = defineProps<{ photos: { id: number; name: string }[] }>();
const unticked = defineModel<number[]>('unticked', { required: true });
defineEmits<{ back: []; export: [passedIds: number[]] }>();
const page = ref(0);
const pages = Math.ceil(props.photos.length / PER_PAGE);
const previews = reactive(new Map<number, Answers['project']['deidentifiedPreview']>());
const inView = computed(() => props.photos.slice(page.value * PER_PAGE, (page.value + 1) * PER_PAGE));
const tiles = computed(() =>
  inView.value.map((photo) => ({ jpeg: null, leftOut: null, ...photo, ...previews.get(photo.id) })),
);
// One that is shown as left out stays out, even if its analysis ends before the export begins.
const kept = computed(() =>
  props.photos.map(({ id }) => id).filter((id) => !unticked.value.includes(id) && !previews.get(id)?.leftOut),
);

function toggle(id: number): void {
  unticked.value = unticked.value.includes(id)
    ? unticked.value.filter((other) => other !== id)
    : [...unticked.value, id];
}

watch(
  inView,
  async (photos) => {
    const turned = new AbortController();
    onWatcherCleanup(() => turned.abort());
    for (const { id } of photos.filter((photo) => !previews.has(photo.id))) {
      if (turned.signal.aborted) return;
      previews.set(id, await api.project.deidentifiedPreview.query(id));
    }
  },
  { immediate: true },
);
</script>

<template>
  <section class="stack" aria-label="Contact sheet">
    <p v-if="photos.length === 0">No photo has anything to export in this format.</p>
    <p v-else>
      This is how the photos will look. Redfree cannot find text on the retina itself: untick any photo that
      shows some.
    </p>
    <ul>
      <li v-for="{ id, name, jpeg, leftOut } in tiles" :key="id">
        <label class="stack">
          <JpegImage v-if="jpeg" :jpeg alt="" :class="{ unticked: unticked.includes(id) }" />
          <span v-else-if="leftOut" class="tile caution">Left out: {{ leftOut }}</span>
          <span v-else class="tile quiet">Drawing…</span>
          <span class="row small">
            <input v-if="jpeg" type="checkbox" :checked="!unticked.includes(id)" @change="toggle(id)" />
            <span class="clip" :title="name">{{ name }}</span>
          </span>
        </label>
      </li>
    </ul>
    <div class="row">
      <template v-if="pages > 1">
        <button :disabled="page === 0" @click="page--">Previous</button>
        <button :disabled="page === pages - 1" @click="page++">Next</button>
      </template>
      <span class="quiet grow" role="status">
        Shown so far: {{ previews.size }} of {{ photos.length }}. Unticked: {{ unticked.length }}.
      </span>
      <button @click="$emit('back')">Back</button>
      <button class="primary" :disabled="kept.length === 0" @click="$emit('export', kept)">
        Choose a folder and export
      </button>
    </div>
  </section>
</template>

<style scoped>
ul {
  --side: min(250px, 21vw, 32vh);
  display: grid;
  grid-template-columns: repeat(4, var(--side));
  gap: 10px;
}
label {
  gap: 2px;
}
img,
.tile {
  width: var(--side);
  height: var(--side);
  background: #000;
}
.tile {
  display: grid;
  place-content: center;
  padding: 12px;
  text-align: center;
}
.unticked {
  opacity: 0.25;
}
</style>
