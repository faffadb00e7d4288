<script setup lang="ts">
import { describeAction } from '../../shared/audit.ts';
import { api } from '../engine/client.ts';
import { useLoaded } from '../parts/useLoaded.ts';
import { dateAndTime } from '../project/wording.ts';
import { useVisits } from '../stores/visits.ts';

const visits = useVisits();
const { value: trail, failure } = useLoaded(
  () => visits.stamp,
  () => api.quality.auditTrail.query(),
  { keep: true },
);
</script>

<template>
  <section class="card" aria-label="Audit trail">
    <p :class="failure ? 'caution' : 'quiet'">
      {{ failure ?? 'The latest entries come first. The Grades export holds all of them.' }}
    </p>
    <table v-if="trail?.length" class="ruled">
      <tr>
        <th v-for="name in ['When', 'Who', 'What', 'Visit number']" :key="name" scope="col">{{ name }}</th>
      </tr>
      <tr v-for="({ at, actor, action, visitId }, i) in trail" :key="i">
        <td class="quiet">{{ dateAndTime(at) }}</td>
        <td>{{ actor }}</td>
        <td>{{ describeAction(action) }}</td>
        <td class="quiet">{{ visitId }}</td>
      </tr>
    </table>
  </section>
</template>
