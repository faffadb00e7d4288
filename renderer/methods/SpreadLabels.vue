<script setup lang="ts">
import { computed } from 'vue';
import { DISEASES } from '../../shared/screening/eye.ts';
import { api } from '../engine/client.ts';
import PhotoLink from '../models/PhotoLink.vue';
import { percent } from '../project/wording.ts';
import ProvenanceNote from '../scores/ProvenanceNote.vue';
import { useResult } from '../scores/useResult.ts';
import WithheldNote from '../scores/WithheldNote.vue';
import { useSession } from '../stores/session.ts';

const session = useSession();
const running = computed(() => session.jobs.some(({ kind }) => kind === 'spread'));
const { value: spread } = useResult(
  () => running.value,
  () => api.methods.mostSuspect.query(),
);
</script>

<template>
  <section class="card" aria-label="Spread labels">
    <h2>Spread disease labels to unlabelled photos</h2>
    <div class="row wrap">
      <button :disabled="running" @click="api.methods.spread.mutate('network')">
        By the network's features
      </button>
      <button :disabled="running" @click="api.methods.spread.mutate('paper')">By the paper's features</button>
      <span class="quiet small">It suggests which photos to look at, and records no label.</span>
    </div>
    <template v-if="spread">
      <ProvenanceNote :provenance="spread.provenance" :out-of-date="spread.outOfDate" />
      <WithheldNote v-if="spread.withheld" />
      <p v-else-if="spread.photos.length === 0">Every photo has a label already.</p>
    </template>
    <table v-if="spread?.photos.length">
      <tr>
        <th v-for="name in ['Photo', ...Object.values(DISEASES)]" :key="name" scope="col">{{ name }}</th>
      </tr>
      <tr v-for="{ id, name, chances } in spread.photos" :key="id">
        <td><PhotoLink :id :name /></td>
        <td v-for="(chance, disease) in chances" :key="disease">{{ percent(chance) }}</td>
      </tr>
    </table>
  </section>
</template>
