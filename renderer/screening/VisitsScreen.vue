<script setup lang="ts">
import ImportInvitation from '../project/ImportInvitation.vue';
import { useVisits } from '../stores/visits.ts';
import VisitList from './VisitList.vue';
import VisitReader from './VisitReader.vue';

const visits = useVisits();
</script>

<template>
  <main v-if="visits.page?.counts.all === 0" class="page"><ImportInvitation /></main>
  <template v-else><VisitList /><VisitReader /></template>
</template>
