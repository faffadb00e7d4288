<script setup lang="ts">
import { TriangleAlert } from '@lucide/vue';
import { computed } from 'vue';
import { counted } from '../../shared/words.ts';
import { api } from '../engine/client.ts';
import { useLoaded } from '../parts/useLoaded.ts';
import { longDate } from '../project/wording.ts';
import { useNavigation } from '../stores/navigation.ts';
import { useSession } from '../stores/session.ts';
import { useVisits } from '../stores/visits.ts';
import { useWorklist } from '../stores/worklist.ts';

const LISTED = 4;

const session = useSession();
const visits = useVisits();
const worklist = useWorklist();
const navigation = useNavigation();
const { value: referrals, failure } = useLoaded(
  () => [session.state?.shared ? visits.stamp : visits.page?.audited, session.state?.grader],
  () => api.screening.referrals.query(),
);
const { value: unread } = useLoaded(
  () => [visits.stamp, worklist.counts.waiting],
  () => api.project.urgentUnread.query(),
  { keep: true },
);
const urgent = computed(() => referrals.value?.rows.filter((row) => row.urgent && !row.blind) ?? []);
const forScreening = computed(() => session.project?.purpose === 'screening');
</script>

<template>
  <section v-if="forScreening || urgent.length" class="card" aria-label="Urgent">
    <h2 class="row"><TriangleAlert :class="urgent.length || unread ? 'urgent' : 'quiet'" /> Urgent</h2>
    <p v-if="unread && forScreening" class="row note urgent">
      <span class="grow"
        >The model suspects severe or other serious disease in {{ counted(unread, 'unread visit') }}.</span
      >
      <button class="small" @click="navigation.openVisits('first')">Read them first</button>
    </p>
    <table v-if="urgent.length" class="ruled">
      <tr v-for="row in urgent.slice(0, LISTED)" :key="row.visitId">
        <td>
          <button class="link" @click="navigation.openVisit(row.visitId)">
            {{ row.patient }} {{ row.name }}
          </button>
        </td>
        <td class="urgent">{{ row.outcome }}{{ row.provisional ? ' (provisional)' : '' }}</td>
        <td>Due by {{ longDate(row.due) }}</td>
      </tr>
    </table>
    <p v-else :class="failure ? 'caution' : 'quiet'">
      {{
        failure ?? (referrals ? 'No signed visit needs an urgent referral.' : 'Looking for urgent referrals…')
      }}
    </p>
    <p v-if="visits.page?.counts.all">
      <button class="link" @click="navigation.go('referrals')">
        Open the referral list{{ urgent.length > LISTED ? `, where ${urgent.length} are urgent` : '' }}
      </button>
      <span v-if="visits.page.counts.second" class="quiet">
        It also has any urgent visits that await your second read, which are hidden here.</span
      >
    </p>
  </section>
</template>
