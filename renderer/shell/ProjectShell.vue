<script setup lang="ts">
import { computed, watch } from 'vue';
import { RouterView, useRoute } from 'vue-router';
import { fileName } from '../../shared/words.ts';
import { api } from '../engine/client.ts';
import LetterDialog from '../letters/LetterDialog.vue';
import ExportDialog from '../project/ExportDialog.vue';
import SettingsDialog from '../project/SettingsDialog.vue';
import { useNavigation } from '../stores/navigation.ts';
import { useSession } from '../stores/session.ts';
import { titleOf, useVisits } from '../stores/visits.ts';
import { useWorklist } from '../stores/worklist.ts';
import TopBar from './TopBar.vue';
import WorkspaceRail from './WorkspaceRail.vue';

const session = useSession();
const worklist = useWorklist();
const visits = useVisits();
const navigation = useNavigation();
const route = useRoute();

/** Only where one is really in view: an export must never take a selection that the user cannot see. */
const onScreen = computed(() => {
  const visit = navigation.screen === 'visits' && visits.selected;
  if (visit) return { title: titleOf(visit), photoIds: visit.photos.map(({ id }) => id) };
  const photo = route.meta.showsPhoto === true && !worklist.grid && worklist.selected;
  return photo ? { title: fileName(photo.name), photoIds: [photo.id] } : undefined;
});

// What is on screen is analysed first.
watch(
  () => onScreen.value?.photoIds.join(),
  () => api.project.viewing.mutate(onScreen.value?.photoIds ?? []),
);
</script>

<template>
  <div class="shell">
    <WorkspaceRail class="rail" />
    <TopBar />
    <div class="screen"><RouterView /></div>
    <ExportDialog
      v-if="navigation.exporting"
      :initial="navigation.exporting"
      :open="onScreen"
      @close="navigation.exporting = undefined"
    />
    <LetterDialog
      v-if="navigation.letters"
      v-bind="navigation.letters"
      @close="navigation.letters = undefined"
    />
    <SettingsDialog
      v-if="navigation.dialog === 'settings' && session.project"
      :project="session.project"
      @close="navigation.dialog = undefined"
    />
  </div>
</template>

<style scoped>
.shell {
  flex: 1;
  min-height: 0;
  display: grid;
  grid-template: auto minmax(0, 1fr) / auto minmax(0, 1fr);
}
.rail {
  grid-row: 1 / -1;
}
.screen {
  display: flex;
}
.screen > :deep(main) {
  flex: 1;
  min-width: 0;
}
</style>
