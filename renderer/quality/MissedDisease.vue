<script setup lang="ts">
import { SearchCheck } from '@lucide/vue';
import { opinionName } from '../../shared/screening/wording.ts';
import { counted, fileName } from '../../shared/words.ts';
import { api } from '../engine/client.ts';
import EmptyState from '../parts/EmptyState.vue';
import { useLoaded } from '../parts/useLoaded.ts';
import PhotoThumbnail from '../project/PhotoThumbnail.vue';
import { longDate } from '../project/wording.ts';
import { useIntake } from '../stores/intake.ts';
import { useNavigation } from '../stores/navigation.ts';
import { useQuality } from '../stores/quality.ts';
import { useSession } from '../stores/session.ts';
import CountFigure from './CountFigure.vue';
import QualityFilter from './QualityFilter.vue';
import RateFigure from './RateFigure.vue';

const REREAD = { referred: 'Referred: a miss', passed: 'Passed again' };
const WITH_THUMBNAILS = 30;

const session = useSession();
const navigation = useNavigation();
const intake = useIntake();
const { filter } = useQuality();
const { value: audit, failure } = useLoaded(
  () => [filter, session.jobs.length === 0],
  () => api.quality.missedDisease.query(filter),
  { keep: true },
);
</script>

<template>
  <QualityFilter :cameras="audit?.cameras" :graders="audit?.graders" />
  <p v-if="failure" class="note caution" role="alert">{{ failure }}</p>
  <p v-else-if="!audit" class="quiet">Counting…</p>
  <template v-else>
    <p v-if="audit.withheld" class="note caution">
      This project hides the model's answer until you have signed, so visits are left out. Turn off “Grade,
      then reveal” to audit them.
    </p>
    <p v-if="audit.notAnalysed" class="note caution">
      The audit is not complete: {{ counted(audit.notAnalysed, 'visit has', 'visits have') }} not been
      analysed yet.
    </p>
    <template v-if="audit.total.suspected.of.count">
      <div class="cards">
        <section
          v-for="(rows, by) in { Grader: audit.byGrader, Camera: audit.byCamera }"
          :key="by"
          class="card"
          :aria-label="`By ${by.toLowerCase()}`"
        >
          <table class="ruled">
            <tr>
              <th
                v-for="name in [by, 'Passed, but the model refers', 'Read again', 'Missed']"
                :key="name"
                scope="col"
              >
                {{ name }}
              </th>
            </tr>
            <tr v-for="{ name, suspected, reread, confirmed } in rows" :key="name">
              <th scope="row">{{ name }}</th>
              <td>
                <RateFigure
                  :rate="suspected"
                  :title="`Passed by ${name}`"
                  hits="The model refers"
                  misses="The model agrees"
                />
              </td>
              <td><CountFigure :cases="reread" :title="`Read again: ${name}`" /></td>
              <td><CountFigure :cases="confirmed" :title="`Referred when read again: ${name}`" /></td>
            </tr>
          </table>
        </section>
      </div>
      <section class="card" aria-label="To read again">
        <h3>
          {{ counted(audit.total.suspected.hits.count - audit.total.reread.count, 'visit') }} to read again,
          the most worrying first
        </h3>
        <p class="quiet">
          The model gives false alarms and misses disease too. A visit counts as missed only once a person has
          read it again and referred it.
        </p>
        <table v-if="audit.toReread.length" class="ruled">
          <tr>
            <th
              v-for="name in ['Photo', 'Visit', 'Date', 'Passed by', 'Camera', 'The model', 'Read again']"
              :key="name"
              scope="col"
            >
              {{ name }}
            </th>
          </tr>
          <tr
            v-for="({ visitId, photo, patient, date, graders, cameras, model, reread }, i) in audit.toReread"
            :key="visitId"
          >
            <td><PhotoThumbnail v-if="i < WITH_THUMBNAILS" :id="photo.id" /></td>
            <td>
              <button class="link" @click="navigation.openVisit(visitId)">
                {{ patient || fileName(photo.name) }}
              </button>
            </td>
            <td>{{ longDate(date) }}</td>
            <td>{{ graders.join(', ') }}</td>
            <td>{{ cameras.join(', ') }}</td>
            <td :class="{ urgent: (model.grade ?? 0) >= 3 }">{{ opinionName(model) }}</td>
            <td :class="reread === 'referred' ? 'urgent' : 'quiet'">
              {{ reread ? REREAD[reread] : 'Not yet' }}
            </td>
          </tr>
        </table>
      </section>
    </template>
    <EmptyState
      v-else
      :icon="SearchCheck"
      title="There are no passed visits to audit"
      text="Import last year's photos with a table of their grades, best into a project of their own. Columns headed “grader” and “camera” give the summary its rows. Redfree then lists the visits that were passed and that the model would refer."
    >
      <button class="primary" @click="intake.choose('folders')">Import photos and grades</button>
    </EmptyState>
  </template>
</template>

<style scoped>
.ruled :is(th, td) {
  vertical-align: middle;
}
.cards {
  grid-template-columns: repeat(auto-fit, minmax(min(100%, 38rem), 1fr));
}
</style>
