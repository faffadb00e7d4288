<script setup lang="ts">
import { computed, ref, watch } from 'vue';
import type { Box, Point } from '../../shared/geometry.ts';
import { personKey, samePerson } from '../../shared/people.ts';
import { api, type Entry } from '../engine/client.ts';
import FormDialog from '../parts/FormDialog.vue';
import { useKeys } from '../parts/keys.ts';
import { dropRepeatedClick } from '../parts/repeatedClicks.ts';
import { useDialogs } from '../stores/dialogs.ts';
import { useSession } from '../stores/session.ts';
import type { Pins } from './usePins.ts';

const props = defineProps<{ entry: Entry; pins: Pins }>();
const emit = defineEmits<{ show: [box: Box] }>();
const session = useSession();
const dialogs = useDialogs();
const { open, placing, point } = props.pins;
const isMe = (name: string): boolean => samePerson(name, session.state?.grader ?? null);
const recipients = computed(() => {
  const drew = props.entry.layers.filter(
    ({ role, worked, annotator }) => role === 'annotator' && worked && !isMe(annotator),
  );
  return session.allows('arbitrate')
    ? [...new Map(drew.map(({ annotator }) => [personKey(annotator), annotator])).values()]
    : [];
});
const form = ref({ to: '', text: '' });
watch(point, () => (form.value = { to: recipients.value[0], text: '' }));

const around = ({ x, y }: Point): Box => ({ x: x - 40, y: y - 40, width: 80, height: 80 });
const begin = async (): Promise<unknown> => (placing.value = !placing.value && (await dialogs.ensureName()));
const send = async (): Promise<unknown> =>
  point.value && api.study.sendBack.mutate({ photoId: props.entry.id, point: point.value, ...form.value });
const close = async (uid: string): Promise<unknown> =>
  (await dialogs.ensureName()) && api.study.closeComment.mutate({ photoId: props.entry.id, uid });

useKeys('Comments', [
  {
    keys: [],
    label: 'Send this photo back with a comment',
    run: begin,
    when: () => recipients.value.length > 0,
  },
  { keys: ['Escape'], label: '', run: () => (placing.value = false), when: () => placing.value },
]);
</script>

<template>
  <section
    v-if="open.length || recipients.length"
    :class="{ last: !open.length }"
    aria-label="Comments"
    @click.capture="dropRepeatedClick"
  >
    <div v-for="(comment, i) in open" :key="comment.uid" class="note caution small stack comment">
      <p>
        <strong>{{ i + 1 }}. {{ comment.author }} to {{ isMe(comment.to) ? 'you' : comment.to }}:</strong>
        {{ comment.text }}
      </p>
      <div class="row">
        <button class="small grow" @click="emit('show', around(comment.point))">Show the place</button>
        <button
          v-if="isMe(comment.to) || session.allows('arbitrate')"
          class="small grow"
          @click="close(comment.uid)"
        >
          Done
        </button>
      </div>
    </div>
    <button v-if="recipients.length" class="small" :aria-pressed="placing" @click="begin">
      {{ placing ? 'Click the place on the photo' : 'Send back with a comment' }}
    </button>
    <FormDialog
      v-if="point"
      title="Send this photo back"
      action="Send it back"
      :send
      @close="point = undefined"
    >
      <label class="row">
        To
        <select v-model="form.to">
          <option v-for="name in recipients" :key="name">{{ name }}</option>
        </select>
      </label>
      <label class="stack"
        >What should they look at? <textarea v-model="form.text" rows="3" maxlength="1000" autofocus />
      </label>
    </FormDialog>
  </section>
</template>

<style scoped>
.last {
  order: 1;
}
.comment {
  overflow-wrap: anywhere;
}
</style>
