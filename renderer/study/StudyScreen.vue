<script setup lang="ts">
import { useSession } from '../stores/session.ts';
import AssignmentsCard from './AssignmentsCard.vue';
import ConsensusCard from './ConsensusCard.vue';
import LayersCard from './LayersCard.vue';
import SplitsCard from './SplitsCard.vue';

const session = useSession();
</script>

<template>
  <main class="page" tabindex="0">
    <div>
      <h2 class="title">Study</h2>
      <p class="quiet">Choose what is drawn, hand out the photos, and combine the work.</p>
    </div>
    <template v-if="session.project">
      <AssignmentsCard :design="session.project.design" />
      <div class="cards">
        <LayersCard :design="session.project.design" :own="session.project.ownLayers" /><SplitsCard />
      </div>
      <ConsensusCard :design="session.project.design" />
    </template>
  </main>
</template>
