<script setup lang="ts">
import { fileName } from '../../shared/words.ts';
import { api } from '../engine/client.ts';
import { useLoaded } from '../parts/useLoaded.ts';
import PhotoThumbnail from '../project/PhotoThumbnail.vue';
import { useNavigation } from '../stores/navigation.ts';
import { useVisits } from '../stores/visits.ts';

const SHOWN = 16;

const visits = useVisits();
const navigation = useNavigation();
const { value: photos } = useLoaded(
  () => visits.loads,
  async () => {
    const { ids } = await api.project.worklist.query({
      filter: 'all',
      sort: 'newest',
      search: '',
      limit: SHOWN,
    });
    return (await api.project.entries.query(ids)).toSorted((a, b) => b.id - a.id);
  },
  { keep: true },
);
</script>

<template>
  <section v-if="photos?.length" class="card" aria-label="Latest photos">
    <h2>Latest photos</h2>
    <ul>
      <li v-for="{ id, name } in photos" :key="id">
        <button class="plain small" :title="name" @click="navigation.openPhoto(id)">
          <PhotoThumbnail :id large /><span class="clip">{{ fileName(name) }}</span>
        </button>
      </li>
    </ul>
  </section>
</template>

<style scoped>
ul {
  display: grid;
  grid-template-columns: repeat(8, minmax(0, 1fr));
  gap: 4px;
}
button.small {
  display: grid;
  grid-template-columns: minmax(0, 1fr);
  width: 100%;
  padding: 4px;
  font-weight: 400;
}
</style>
