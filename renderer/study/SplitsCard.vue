<script setup lang="ts">
import { reactive, watch } from 'vue';
import { codesOf, counted } from '../../shared/words.ts';
import { api } from '../engine/client.ts';
import PhotoLink from '../models/PhotoLink.vue';
import BarPlot from '../parts/BarPlot.vue';
import { dropRepeatedClick } from '../parts/repeatedClicks.ts';
import { useLoaded } from '../parts/useLoaded.ts';
import { useDialogs } from '../stores/dialogs.ts';
import { useNotices } from '../stores/notices.ts';
import { useSession } from '../stores/session.ts';
import { useWorklist } from '../stores/worklist.ts';

const SPLITS = { train: 'Training', validation: 'Validation', test: 'Test', none: 'No split' };

const session = useSession();
const dialogs = useDialogs();
const worklist = useWorklist();
const percent = reactive({ validation: 10, test: 20 });
const { value: splits, reload } = useLoaded(
  () => null,
  () => api.study.splits.query(),
);
watch(() => session.project, reload);

async function change(request: () => Promise<number>): Promise<void> {
  if (await dialogs.ensureName())
    useNotices().show({
      tone: 'info',
      text: `Moved ${counted(await request(), 'photo')}. A patient's photos stay together.`,
    });
}
const move = (split: keyof typeof SPLITS): Promise<void> =>
  change(() =>
    api.study.setSplit.mutate({ photoIds: [...worklist.ticked], split: split === 'none' ? null : split }),
  );
</script>

<template>
  <section class="card" aria-label="Splits" @click.capture="dropRepeatedClick">
    <h3>Splits</h3>
    <template v-if="splits">
      <BarPlot
        :categories="codesOf(SPLITS).map((split) => [`${SPLITS[split]}: ${splits?.photos[split]}`])"
        :series="[{ name: 'Photos', values: codesOf(SPLITS).map((split) => splits?.photos[split] ?? 0) }]"
      />
      <p v-if="splits.divided.length" class="caution small">
        {{ counted(splits.divided.length, 'patient has', 'patients have') }} photos in more than one split,
        such as <PhotoLink :id="splits.divided[0]" />. Moving one photo brings the others along.
      </p>
    </template>
    <template v-if="session.allows('administer')">
      <form
        v-if="splits?.photos.none"
        class="row wrap"
        @submit.prevent="change(() => api.study.drawSplits.mutate(percent))"
      >
        <label class="row"
          >Validation <input v-model.number="percent.validation" type="number" min="0" max="99" /> %</label
        >
        <label class="row"
          >Test <input v-model.number="percent.test" type="number" min="0" max="99" /> %</label
        >
        <button>Place the rest by lot</button>
      </form>
      <div v-if="worklist.ticked.size" class="row wrap">
        Move the {{ worklist.ticked.size }} ticked to
        <button v-for="(name, split) in SPLITS" :key="split" class="small" @click="move(split)">
          {{ name }}
        </button>
      </div>
      <p v-else class="quiet small">
        To move photos, tick them in the photo list with Ctrl-click. A patient's photos always move together.
      </p>
    </template>
  </section>
</template>

<style scoped>
input {
  width: 4rem;
}
</style>
