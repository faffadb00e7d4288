<script setup lang="ts">
import { computed, ref, shallowRef, watch } from 'vue';
import { STATUS_NAMES } from '../../shared/screening/wording.ts';
import { api, type Answers } from '../engine/client.ts';
import { useKeys } from '../parts/keys.ts';
import JobList from '../project/JobList.vue';
import RefusedFiles from '../project/RefusedFiles.vue';
import { useDialogs } from '../stores/dialogs.ts';
import { titleOf, useVisits, type VisitSummary } from '../stores/visits.ts';
import GroupCard, { type Card } from './GroupCard.vue';
import { LONGEST_SEARCH } from '../../shared/screening/lists.ts';
import { useWorklist } from '../stores/worklist.ts';

/** As many as a person checks at one go. */
const LISTED = 30;

const [visits, worklist, dialogs] = [useVisits(), useWorklist(), useDialogs()];
const search = ref('');
const intake = shallowRef<Answers['screening']['intake']>();
watch(
  // Analysis suggests eyes, and a change of eye is audited.
  () => [visits.stamp, worklist.counts.waiting, search.value].join(),
  async (_, __, onCleanup) => {
    const cancel = new AbortController();
    onCleanup(() => cancel.abort());
    const fresh = await api.screening.intake.query(search.value);
    if (!cancel.signal.aborted) intake.value = fresh;
  },
  { immediate: true },
);
const settled = computed(() => intake.value?.settled ?? []);
const photos = computed(
  () =>
    new Map(
      [...(intake.value?.photos ?? []), ...settled.value.flatMap((visit) => visit.photos)].map((photo) => [
        photo.id,
        photo,
      ]),
    ),
);
const proposed = ref<Card[]>([]);
const shownProposals = ref(LISTED);

// A proposal that the user has begun to correct is kept, for as long as its photos are still waiting.
const corrected = new WeakSet<Card>();
watch(
  () => intake.value?.proposals ?? [],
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
  const joined = await api.screening.knownPatients.query({
    identifiers: cards.map(({ patient }) => patient.trim().normalize()),
    besides: cards.flatMap(({ photoIds }) => photoIds),
  });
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
        v-for="{ identifier, name, date } in intake?.booked"
        :key="identifier + date"
        :value="identifier"
      >
        {{ name }} {{ date }}
      </option>
    </datalist>
    <section v-if="intake?.booked.length" class="stack">
      <h2>Booked, with no photos: {{ intake.booked.length }}</h2>
      <p class="caution">
        {{ intake.booked.map(({ identifier, name }) => `${identifier} ${name}`.trim()).join(' · ') }}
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
      <p v-if="intake?.moreProposals" class="quiet">
        Older photos are proposed once these have been confirmed.
      </p>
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
          {{
            intake?.moreSettled ? 'The latest visits, and those that need care' : `Visits: ${settled.length}`
          }}
        </h2>
        <input
          v-model="search"
          type="search"
          :maxlength="LONGEST_SEARCH"
          placeholder="Search"
          aria-label="Search"
        />
      </div>
      <p class="quiet">
        Visits that are given the same patient and date become one. An eye with a question mark goes by the
        disc.
      </p>
      <ul class="stack">
        <GroupCard
          v-for="visit in settled"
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
