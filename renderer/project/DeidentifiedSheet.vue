<script setup lang="ts">
import { computed, onWatcherCleanup, reactive, ref, watch } from 'vue';
import { api, type Answers } from '../engine/client.ts';
import JpegImage from '../parts/JpegImage.vue';
import { useDialogs } from '../stores/dialogs.ts';

const props = defineProps<{ photos: Answers['project']['contactSheet'] }>();
const emit = defineEmits<{ back: []; export: [passedIds: number[]] }>();
const unticked = reactive(new Set(props.photos.flatMap(({ id, withheld }) => (withheld ? id : []))));
const first = ref(0);
const large = ref(false);
const perPage = computed(() => (large.value ? 2 : 8));
const previews = reactive(new Map<number, Answers['project']['deidentifiedPreview']>());
const inView = computed(() => props.photos.slice(first.value, first.value + perPage.value));
const tiles = computed(() =>
  inView.value.map((photo) => ({ jpeg: null, leftOut: null, ...photo, ...previews.get(photo.id) })),
);
// One that is shown as left out stays out, even if its analysis ends before the export begins.
const kept = computed(() =>
  props.photos.map(({ id }) => id).filter((id) => !unticked.has(id) && !previews.get(id)?.leftOut),
);

async function toggle(photoId: number): Promise<void> {
  if (!unticked.delete(photoId)) unticked.add(photoId);
  await api.project.withhold.mutate({ photoId, withheld: unticked.has(photoId) });
}

async function finish(): Promise<void> {
  const unseen = kept.value.filter((id) => !previews.has(id)).length;
  const reasons = [
    `Photos that have not been shown: ${unseen}. Any text on their retinas would be exported.`,
  ];
  if (unseen === 0 || (await useDialogs().confirm('Export photos unseen?', reasons, 'Export them all')))
    emit('export', kept.value);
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
      shows some. It then stays out of every de-identified export.
    </p>
    <ul :class="{ large }">
      <li v-for="{ id, name, jpeg, leftOut } in tiles" :key="id">
        <label class="stack">
          <JpegImage v-if="jpeg" :jpeg alt="" :class="{ unticked: unticked.has(id) }" />
          <span v-else-if="leftOut" class="tile caution">Left out: {{ leftOut }}</span>
          <span v-else class="tile quiet">Drawing…</span>
          <span class="row small">
            <input v-if="jpeg" type="checkbox" :checked="!unticked.has(id)" @change="toggle(id)" />
            <span class="clip" :title="name">{{ name }}</span>
          </span>
        </label>
      </li>
    </ul>
    <div class="row">
      <button :disabled="first === 0" @click="first = Math.max(0, first - perPage)">Previous</button>
      <button :disabled="first + perPage >= photos.length" @click="first += perPage">Next</button>
      <label class="row"><input v-model="large" type="checkbox" /> Larger</label>
      <span class="quiet grow" role="status">
        Shown so far: {{ previews.size }} of {{ photos.length }}. Unticked: {{ unticked.size }}.
      </span>
      <button @click="emit('back')">Back</button>
      <button class="primary" :disabled="kept.length === 0" @click="finish">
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
ul.large {
  --side: min(510px, 42vw, 66vh);
  grid-template-columns: repeat(2, var(--side));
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
