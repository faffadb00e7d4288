<script setup lang="ts">
import { computed, ref, watch } from 'vue';
import { STATUS_NAMES } from '../../shared/screening/wording.ts';
import { api } from '../engine/client.ts';
import { useKeys } from '../parts/keys.ts';
import JobList from '../project/JobList.vue';
import RefusedFiles from '../project/RefusedFiles.vue';
import { useDialogs } from '../stores/dialogs.ts';
import { matches, titleOf, useVisits, type VisitSummary } from '../stores/visits.ts';
import GroupCard, { type Card } from './GroupCard.vue';

/** More would only be scrolled past; the search finds the rest. */
const LISTED = 30;

const [visits, dialogs] = [useVisits(), useDialogs()];
const search = ref('');
const photos = computed(
  () => new Map(visits.all.flatMap((visit) => visit.photos).map((photo) => [photo.id, photo])),
);
const proposed = ref<Card[]>([]);
const shownProposals = ref(LISTED);

// A proposal that the user has begun to correct is kept, for as long as its photos are still waiting.
const corrected = new WeakSet<Card>();
watch(
  () => visits.intake?.proposals ?? [],
  (groups) => {
    const waiting = new Set(groups.flatMap(({ photoIds }) => photoIds));
    const kept = proposed.value.filter(
      (card) => corrected.has(card) && card.photoIds.every((id) => waiting.has(id)),
    );
    const taken = new Set(kept.flatMap(({ photoIds }) => photoIds));
    const fresh = groups.map(({ patient, date, photoIds, basis }) => ({
      patient: patient ?? '',
      date: date ?? '',
      photoIds: photoIds.filter((id) => !taken.has(id)),
      note: `From ${basis}`,
    }));
    const order = [...waiting];
    proposed.value = [...kept, ...fresh.filter(({ photoIds }) => photoIds.length > 0)].sort(
      (a, b) => order.indexOf(a.photoIds[0]) - order.indexOf(b.photoIds[0]),
    );
  },
  { immediate: true },
);

const settled = computed(() => {
  const waiting = new Set(proposed.value.flatMap(({ photoIds }) => photoIds));
  const needsCare = ({ identifier, warnings }: VisitSummary): number =>
    Number(identifier === null || warnings.length > 0);
  return visits.all
    .filter((visit) => !waiting.has(visit.photos[0].id) && matches(visit, search.value))
    .sort((a, b) => needsCare(b) - needsCare(a));
});
const edits = ref(new Map<string, Card>());

function cardOf(visit: VisitSummary): Card {
  const fresh = {
    patient: visit.identifier ?? '',
    date: visit.date ?? '',
    photoIds: visit.photos.map(({ id }) => id),
    note: [visit.name, STATUS_NAMES[visit.status]].filter(Boolean).join(' · '),
  };
  const key = JSON.stringify(fresh);
  if (!edits.value.has(key)) edits.value.set(key, fresh);
  return edits.value.get(key) ?? fresh;
}

async function apply(cards: Card[]): Promise<void> {
  if (!(await dialogs.ensureName())) return;
  const known = new Set(
    visits.all
      .filter((visit) => !cards.some(({ photoIds }) => photoIds.includes(visit.photos[0].id)))
      .map(({ identifier }) => identifier),
  );
  const joined = [
    ...new Set(cards.map(({ patient }) => patient.trim()).filter((patient) => known.has(patient))),
  ];
  const warning = `Already in the project: ${joined.join(', ')}. These photos will go under the same patients.`;
  if (joined.length > 0 && !(await dialogs.confirm('Are these the same people?', [warning], 'They are')))
    return;
  await api.screening.regroup.mutate(
    cards.map(({ patient, date, photoIds }) => ({
      patient: patient.trim() || null,
      date: date || null,
      photoIds,
    })),
  );
  edits.value.clear();
}

function splitProposal(index: number, at: number): void {
  const card = proposed.value[index];
  proposed.value.splice(index + 1, 0, { ...card, patient: '', photoIds: card.photoIds.splice(at) });
  for (const half of proposed.value.slice(index, index + 2)) corrected.add(half);
}

function joinProposal(index: number): void {
  proposed.value[index - 1].photoIds.push(...proposed.value.splice(index, 1)[0].photoIds);
  corrected.add(proposed.value[index - 1]);
}

async function erase(visit: VisitSummary): Promise<void> {
  const reasons = [
    'All their visits, photos, grades and masks go from this project, for good.',
    'Exports and copies made earlier are not reached.',
  ];
  if ((await dialogs.ensureName()) && (await dialogs.confirm(`Erase ${titleOf(visit)}?`, reasons, 'Erase')))
    await api.screening.erase.mutate(visit.id);
}

const confirmShown = (): Promise<void> => apply(proposed.value.slice(0, shownProposals.value));

useKeys('Intake', [
  {
    keys: ['Ctrl+Enter'],
    label: 'Confirm the proposals shown',
    run: confirmShown,
    when: () => proposed.value.length > 0,
  },
]);
</script>

<template>
  <main class="page stack">
    <div class="row wrap"><JobList /><RefusedFiles /></div>
    <datalist id="booked">
      <option
        v-for="{ identifier, name, date } in visits.intake?.booked"
        :key="identifier + date"
        :value="identifier"
      >
        {{ name }} {{ date }}
      </option>
    </datalist>
    <section v-if="visits.intake?.booked.length" class="stack">
      <h2>Booked, with no photos: {{ visits.intake.booked.length }}</h2>
      <p class="caution">
        {{ visits.intake.booked.map(({ identifier, name }) => `${identifier} ${name}`.trim()).join(' · ') }}
      </p>
    </section>
    <section v-if="proposed.length" class="stack" aria-label="Proposed visits">
      <div class="row">
        <h2 class="grow">Proposed visits: {{ proposed.length }}. Check them against the clinic's list.</h2>
        <button v-if="proposed.length > shownProposals" @click="shownProposals = Infinity">Show all</button>
        <button class="primary" @click="confirmShown">
          Confirm the {{ Math.min(proposed.length, shownProposals) }} shown <kbd>Ctrl+Enter</kbd>
        </button>
      </div>
      <ul class="stack">
        <GroupCard
          v-for="(card, i) in proposed.slice(0, shownProposals)"
          :key="card.photoIds[0]"
          :model-value="card"
          :photos
          @split="splitProposal(i, $event)"
          @input="corrected.add(card)"
        >
          <button @click="apply([card])">Confirm</button>
          <button v-if="i > 0" @click="joinProposal(i)">Join the one above</button>
        </GroupCard>
      </ul>
    </section>
    <section class="stack" aria-label="Visits">
      <div class="row">
        <h2 class="grow">
          Visits: {{ settled.length }}{{ settled.length > LISTED ? `, of which ${LISTED} are shown` : '' }}
        </h2>
        <input v-model="search" type="search" placeholder="Search" aria-label="Search" />
      </div>
      <p class="quiet">
        Visits that are given the same patient and date become one. An eye with a question mark goes by the
        disc.
      </p>
      <ul class="stack">
        <GroupCard
          v-for="visit in settled.slice(0, LISTED)"
          :key="visit.id"
          :model-value="cardOf(visit)"
          :photos
          :warnings="visit.warnings"
          @split="apply([{ ...cardOf(visit), patient: '', photoIds: cardOf(visit).photoIds.slice($event) }])"
        >
          <button
            :disabled="
              cardOf(visit).patient === (visit.identifier ?? '') && cardOf(visit).date === (visit.date ?? '')
            "
            @click="apply([cardOf(visit)])"
          >
            Save
          </button>
          <button @click="erase(visit)">Erase…</button>
        </GroupCard>
      </ul>
    </section>
  </main>
</template>
