<script setup lang="ts">
import { computed } from 'vue';
import { allowsConsensus } from '../../shared/annotation/owner.ts';
import { personKey, samePerson } from '../../shared/people.ts';
import { api, type Entry } from '../engine/client.ts';
import { useKeys } from '../parts/keys.ts';
import { useEditorChoices } from '../stores/editor.ts';
import { useSession } from '../stores/session.ts';

const props = defineProps<{ entry: Entry }>();
const session = useSession();
const choices = useEditorChoices();
const blank = computed(() => props.entry.blind.model || Boolean(session.state?.blankStart));
const people = computed(
  () =>
    new Set(
      props.entry.layers
        .filter(({ role }) => role !== 'consensus')
        .map(({ annotator }) => personKey(annotator)),
    ).size,
);
const maySettle = computed(() => allowsConsensus(props.entry.layers) && session.allows('arbitrate'));
const hidden = computed(() =>
  [props.entry.blind.model && "the model's proposal", props.entry.blind.others && "other people's masks"]
    .filter(Boolean)
    .join(' or '),
);
const notMine = computed(() => {
  const { assignees } = props.entry;
  if (
    choices.role !== 'annotator' ||
    assignees.some((name) => samePerson(name, session.state?.grader ?? null))
  )
    return '';
  if (assignees.length > 0)
    return `This photo is assigned to ${new Intl.ListFormat('en-GB').format(assignees)}, and not to you.`;
  return session.project?.assigned ? 'This photo is not assigned to you.' : '';
});
const toggleBlank = (): Promise<void> => api.setBlankStart.mutate(!blank.value);

useKeys('Layers', [
  {
    keys: ['Shift+B'],
    label: "Blank start: hide or show the model's proposal",
    run: toggleBlank,
    when: () => !props.entry.blind.model,
  },
  {
    keys: ['Shift+C'],
    label: 'Switch between my layers and the consensus',
    run: () => (choices.role = choices.role === 'consensus' ? 'annotator' : 'consensus'),
    when: () => maySettle.value,
  },
]);
</script>

<template>
  <section aria-label="Working on">
    <div class="row">
      <button
        class="grow small"
        :aria-pressed="choices.role === 'annotator'"
        @click="choices.role = 'annotator'"
      >
        My layers
      </button>
      <button
        class="grow small"
        :aria-pressed="choices.role === 'consensus'"
        :disabled="!maySettle"
        :title="
          maySettle
            ? undefined
            : !session.allows('arbitrate')
              ? 'An arbitrator makes the consensus.'
              : 'A consensus needs two masks of one layer to settle.'
        "
        @click="choices.role = 'consensus'"
      >
        Consensus{{ people > 1 ? ` of ${people}` : '' }}
      </button>
    </div>
    <p v-if="hidden" class="small quiet">This study is blind: you do not see {{ hidden }}.</p>
    <p v-if="notMine" class="small caution">{{ notMine }}</p>
    <label v-if="!entry.blind.model" class="row small"
      ><input type="checkbox" :checked="blank" @change="toggleBlank" /> Blank start: hide the model's
      proposal</label
    >
  </section>
</template>
