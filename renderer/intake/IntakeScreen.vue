<script setup lang="ts">
import { ArrowRight } from '@lucide/vue';
import { counted } from '../../shared/words.ts';
import { computed, reactive, ref, shallowRef, watch } from 'vue';
import { api } from '../engine/client.ts';
import { useKeys } from '../parts/keys.ts';
import { useLoaded } from '../parts/useLoaded.ts';
import ImportInvitation from '../project/ImportInvitation.vue';
import { useNavigation } from '../stores/navigation.ts';
import { titleOf, useVisits, type VisitSummary } from '../stores/visits.ts';
import { mayErase } from './erase.ts';
import GroupCard from './GroupCard.vue';
import MovePhotoDialog from './MovePhotoDialog.vue';
import PatientDialog, { type PatientDetails } from './PatientDialog.vue';
import PatientsWithoutPhotos from './PatientsWithoutPhotos.vue';
import { placePhotos, type Card } from './placePhotos.ts';
import { LONGEST_SEARCH } from '../../shared/screening/lists.ts';
import { useSession } from '../stores/session.ts';
import { useWorklist } from '../stores/worklist.ts';

/** As many as a person checks at one go. */
const LISTED = 30;

const session = useSession();
const visits = useVisits();
const worklist = useWorklist();
const search = ref('');
const {
  value: intake,
  failure,
  reload,
} = useLoaded(
  // Analysis suggests eyes, and a change of eye is audited.
  () => [visits.stamp, worklist.counts.waiting, search.value],
  () => api.screening.intake.query(search.value),
  { keep: true },
);
const navigation = useNavigation();
const mine = computed(() => visits.page?.counts.mine ?? 0);
const settled = computed(() => intake.value?.settled ?? []);
const booked = computed(() => intake.value?.booked ?? []);
const waitingPhotos = computed(() => new Map(intake.value?.photos.map((photo) => [photo.id, photo])));
const proposed = ref<(Card & { note: string })[]>([]);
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
      note: `Grouped by ${basis}`,
    }));
    const order = [...waiting];
    proposed.value = [...kept, ...fresh.filter(({ photoIds }) => photoIds.length > 0)].sort(
      (a, b) => order.indexOf(a.photoIds[0]) - order.indexOf(b.photoIds[0]),
    );
  },
  { immediate: true },
);

/** What has been typed on the visits' cards and not saved, by visit. */
const edits = reactive(new Map<number, Partial<Card>>());
const edit = ({ id }: VisitSummary, change: Partial<Card>): unknown =>
  edits.set(id, { ...edits.get(id), ...change });
const stored = ({ identifier, date, photos }: VisitSummary): Card => ({
  patient: identifier ?? '',
  date: date ?? '',
  photoIds: photos.map(({ id }) => id),
});
const cardOf = (visit: VisitSummary): Card => ({ ...stored(visit), ...edits.get(visit.id) });
const isEdited = (visit: VisitSummary): boolean =>
  JSON.stringify(cardOf(visit)) !== JSON.stringify(stored(visit));

async function save(visit: VisitSummary): Promise<void> {
  if (!(await placePhotos([cardOf(visit)]))) return;
  // First, or the card would show its old patient for a moment.
  await reload();
  edits.delete(visit.id);
}

function splitVisit(visit: VisitSummary, at: number): Promise<boolean> {
  const { date, photoIds } = stored(visit);
  return placePhotos([{ patient: '', date, photoIds: photoIds.slice(at) }]);
}

const moving = shallowRef<{ photo: { id: number; name: string }; date: string }>();
const correcting = shallowRef<PatientDetails>();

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
  if (await mayErase(titleOf(visit))) await api.screening.erase.mutate(visit.id);
}

const confirmShown = (): Promise<boolean> => placePhotos(proposed.value.slice(0, shownProposals.value));

useKeys('Intake', [
  {
    keys: ['Ctrl+Enter'],
    label: 'Confirm the proposed visits that are shown',
    run: confirmShown,
    when: () => proposed.value.length > 0,
  },
]);
</script>

<template>
  <main class="page" tabindex="0">
    <div v-if="worklist.counts.all" class="row">
      <div class="grow">
        <h2 class="title">Intake</h2>
        <p class="quiet">
          Check that each photo is under the right patient, date and eye. A report needs a patient identifier.
        </p>
      </div>
      <button v-if="mine && intake && !proposed.length" class="primary" @click="navigation.openVisits('all')">
        Read {{ counted(mine, 'visit') }} <ArrowRight />
      </button>
    </div>
    <p v-if="failure" class="note caution" role="alert">{{ failure }}</p>
    <datalist id="booked">
      <option
        v-for="{ identifier, name, date } in intake?.booked"
        :key="identifier + date"
        :value="identifier"
      >
        {{ name }} {{ date }}
      </option>
    </datalist>
    <PatientsWithoutPhotos title="Booked, with no photos" :patients="booked" @correct="correcting = $event" />
    <PatientsWithoutPhotos
      title="Patients whose photos have all been moved to others"
      :patients="intake?.withoutPhotos ?? []"
      @correct="correcting = $event"
    />
    <section v-if="proposed.length" class="stack" aria-label="Proposed visits">
      <div class="row">
        <h2 class="grow">Check {{ counted(proposed.length, 'proposed visit') }} against the clinic's list</h2>
        <button v-if="proposed.length > shownProposals" @click="shownProposals = Infinity">Show all</button>
        <button class="primary" @click="confirmShown">
          Confirm the {{ Math.min(proposed.length, shownProposals) }} shown <kbd>Ctrl+Enter</kbd>
        </button>
      </div>
      <p v-if="intake?.moreProposals" class="quiet">
        Older photos are proposed once these have been confirmed.
      </p>
      <ul class="visits">
        <GroupCard
          v-for="(card, i) in proposed.slice(0, shownProposals)"
          :key="card.photoIds[0]"
          v-model:patient="card.patient"
          v-model:date="card.date"
          :photos="card.photoIds.flatMap((id) => waitingPhotos.get(id) ?? [])"
          :booked
          :note="card.note"
          @split="splitProposal(i, $event)"
          @input="corrected.add(card)"
        >
          <button @click="placePhotos([card])">Confirm</button>
          <button v-if="i > 0" @click="joinProposal(i)">Join the one above</button>
        </GroupCard>
      </ul>
    </section>
    <ImportInvitation v-if="worklist.page?.counts.all === 0" />
    <section v-else-if="settled.length || search" class="stack" aria-label="Visits">
      <div class="row">
        <h2 class="grow">
          {{
            intake?.moreSettled
              ? 'The latest visits, and those with a warning'
              : counted(settled.length, 'visit')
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
      <p class="quiet">To join two visits, give them the same patient and date.</p>
      <ul class="visits">
        <GroupCard
          v-for="visit in settled"
          :key="visit.id"
          :patient="cardOf(visit).patient"
          :date="cardOf(visit).date"
          :photos="visit.photos"
          :booked
          :visit
          @update:patient="edit(visit, { patient: $event })"
          @update:date="edit(visit, { date: $event })"
          @split="splitVisit(visit, $event)"
          @move="moving = { photo: $event, date: visit.date ?? '' }"
        >
          <button :disabled="!isEdited(visit)" @click="save(visit)">Save</button>
          <button v-if="visit.identifier" @click="correcting = { ...visit, identifier: visit.identifier }">
            Details…
          </button>
          <button v-if="session.allows('administer')" @click="erase(visit)">Erase…</button>
        </GroupCard>
      </ul>
    </section>
    <MovePhotoDialog v-if="moving" v-bind="moving" @close="moving = undefined" />
    <PatientDialog v-if="correcting" :patient="correcting" @close="correcting = undefined" />
  </main>
</template>

<style scoped>
.visits {
  display: grid;
  grid-template-columns: repeat(auto-fill, minmax(min(100%, 58rem), 1fr));
  gap: 8px;
}
</style>
