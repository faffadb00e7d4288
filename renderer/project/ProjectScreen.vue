<script setup lang="ts">
import { computed, provide, ref, watch } from 'vue';
import AnnotateScreen from '../annotate/AnnotateScreen.vue';
import CompareScreen from '../compare/CompareScreen.vue';
import { api } from '../engine/client.ts';
import IntakeScreen from '../intake/IntakeScreen.vue';
import MethodsScreen from '../methods/MethodsScreen.vue';
import ModelsScreen from '../models/ModelsScreen.vue';
import QualityScreen from '../quality/QualityScreen.vue';
import ReadingScreen from '../reading/ReadingScreen.vue';
import ReferralScreen from '../referrals/ReferralScreen.vue';
import ScoresScreen from '../scores/ScoresScreen.vue';
import VisitList from '../screening/VisitList.vue';
import VisitScreen from '../screening/VisitScreen.vue';
import { useIntake } from '../stores/intake.ts';
import { useSession } from '../stores/session.ts';
import { titleOf, useVisits } from '../stores/visits.ts';
import { useWorklist } from '../stores/worklist.ts';
import ExportDialog from './ExportDialog.vue';
import { OPEN_PHOTO, SCREENS, type Screen } from './screens.ts';
import SettingsDialog from './SettingsDialog.vue';
import TopBar from './TopBar.vue';
import WorklistPane from './WorklistPane.vue';

defineProps<{ name: string }>();
defineEmits<{ shortcuts: [] }>();
const [session, worklist, visits, intake] = [useSession(), useWorklist(), useVisits(), useIntake()];
const screen = ref<Screen>('Photos');
const dialog = ref<'export' | 'settings'>();
const byVisit = computed(() => SCREENS.indexOf(screen.value) < SCREENS.indexOf('Photos'));

// A project that has patients opens on their visits.
watch(
  () => visits.page,
  (page) => {
    if (screen.value === 'Photos' && page?.identified) screen.value = 'Visits';
  },
  { once: true },
);

/** What is on screen is analysed first. */
const viewing = computed(() =>
  byVisit.value ? (visits.selected?.photos.map(({ id }) => id) ?? []) : [worklist.selectedId ?? []].flat(),
);
watch(
  () => viewing.value.join(),
  () => api.project.viewing.mutate(viewing.value),
);

/** Only where one is really in view: an export must never take a selection that the user cannot see. */
const onScreen = computed(() => {
  const [visit, photo] = [visits.selected, worklist.selected];
  if (screen.value === 'Visits') return visit && { title: titleOf(visit), photoIds: viewing.value };
  if (byVisit.value || screen.value === 'Models') return undefined;
  return photo && { title: photo.name, photoIds: [photo.id] };
});

provide(OPEN_PHOTO, (id) => {
  worklist.selectedId = id;
  screen.value = 'Photos';
});

function openVisit(id: number): void {
  visits.selectedId = id;
  screen.value = 'Visits';
}
</script>

<template>
  <div class="project">
    <TopBar
      v-model="screen"
      :name
      @shortcuts="$emit('shortcuts')"
      @export="dialog = 'export'"
      @settings="dialog = 'settings'"
    />
    <IntakeScreen v-if="screen === 'Intake'" />
    <template v-else-if="screen === 'Visits'"><VisitList /><VisitScreen /></template>
    <ReferralScreen v-else-if="screen === 'Referrals'" @open="openVisit" @export="dialog = 'export'" />
    <QualityScreen v-else-if="screen === 'Quality'" />
    <ModelsScreen v-else-if="screen === 'Models'" />
    <template v-else>
      <WorklistPane />
      <main v-if="!worklist.selected && worklist.page?.counts.all !== 0" class="empty" />
      <main v-else-if="!worklist.selected" class="centred empty">
        <p class="invitation">Drop photos or folders here</p>
        <p class="quiet">
          JPEG, PNG, TIFF, WebP, BMP or DICOM. They are copied into the project and analysed.<br />Patient
          lists, data sets with masks and work packages go here too.
        </p>
        <button class="primary" @click="intake.choose('folders')">Choose a folder <kbd>I</kbd></button>
      </main>
      <ReadingScreen v-else-if="screen === 'Photos'" :entry="worklist.selected" />
      <AnnotateScreen v-else-if="screen === 'Annotate'" :entry="worklist.selected" />
      <CompareScreen v-else-if="screen === 'Compare'" :entry="worklist.selected" />
      <MethodsScreen v-else-if="screen === 'Methods'" :photo-id="worklist.selected.id" />
      <ScoresScreen v-else />
    </template>
    <ExportDialog
      v-if="dialog === 'export'"
      :initial="byVisit ? 'reports' : 'idrid'"
      :open="onScreen"
      @close="dialog = undefined"
    />
    <SettingsDialog
      v-if="dialog === 'settings' && session.project"
      :project="session.project"
      @close="dialog = undefined"
    />
  </div>
</template>

<style scoped>
.project {
  flex: 1;
  min-height: 0;
  display: grid;
  grid-template: auto minmax(0, 1fr) / 264px minmax(0, 1fr) 300px;
}
.empty {
  grid-column: 2 / -1;
}
.invitation {
  font-size: 20px;
}
</style>
