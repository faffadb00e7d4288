<script setup lang="ts">
import { computed, ref } from 'vue';
import { samePerson } from '../../shared/people.ts';
import { counted } from '../../shared/words.ts';
import { api } from '../engine/client.ts';
import FormDialog from '../parts/FormDialog.vue';
import { useNotices } from '../stores/notices.ts';
import { useWorklist } from '../stores/worklist.ts';

const props = defineProps<{ known: string[]; accounts: string[] }>();
const emit = defineEmits<{ close: [] }>();
const worklist = useWorklist();
const names = ref(props.known.join('\n'));
const scope = ref(worklist.ticked.size > 0 ? 'ticked' : 'all');
const people = ref(1);
const percent = ref(100);
const annotators = computed(() => names.value.split('\n').filter((name) => name.trim()));
const unnamed = computed(() =>
  props.accounts.filter((account) => !annotators.value.some((name) => samePerson(name, account))),
);

async function send(): Promise<void> {
  const photoIds = scope.value === 'all' ? undefined : [...worklist.ticked];
  const { added, withoutAccount } = await api.study.assign.mutate({
    photoIds,
    annotators: annotators.value,
    people: people.value,
    percent: percent.value,
  });
  const made =
    added > 0 ? `Made ${counted(added, 'assignment')}.` : 'Those photos had enough annotators already.';
  useNotices().show({
    tone: 'info',
    text: made + (withoutAccount ? ` ${withoutAccount} has no account, and so needs a work package.` : ''),
  });
}
</script>

<template>
  <FormDialog title="Assign photos" action="Assign" :send @close="emit('close')">
    <label class="stack">Annotators, one to a line <textarea v-model="names" rows="4" autofocus /></label>
    <div v-if="unnamed.length" class="row wrap">
      <button
        v-for="name in unnamed"
        :key="name"
        type="button"
        class="small"
        @click="names = [...annotators, name].join('\n')"
      >
        Add {{ name }}
      </button>
    </div>
    <label class="row">
      Photos
      <select v-model="scope">
        <option value="all">All {{ worklist.counts.all }}</option>
        <option value="ticked" :disabled="!worklist.ticked.size">
          The {{ worklist.ticked.size }} ticked
        </option>
      </select>
    </label>
    <label class="row"
      >Annotators for each photo <input v-model.number="people" type="number" min="1" required
    /></label>
    <label v-if="people > 1" class="row">
      Percentage of the photos that get so many
      <input v-model.number="percent" type="number" min="0" max="100" required />
      <span class="quiet">The rest get one.</span>
    </label>
    <p class="quiet small">
      Work is shared out evenly. Earlier assignments stay, and count towards these numbers.
    </p>
  </FormDialog>
</template>

<style scoped>
input {
  width: 5rem;
}
</style>
