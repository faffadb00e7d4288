<script setup lang="ts">
import { BrainCircuit, Check, User } from '@lucide/vue';
import { computed } from 'vue';
import { STATE_NAMES } from '../../shared/decisions/wording.ts';
import { fileName } from '../../shared/words.ts';
import type { Entry } from '../engine/client.ts';
import { useSession } from '../stores/session.ts';
import { useWorklist } from '../stores/worklist.ts';
import PhotoThumbnail from './PhotoThumbnail.vue';
import { headline, maskStatus, stateTone } from './wording.ts';

const props = defineProps<{ entry: Entry; tile: boolean }>();
const session = useSession();
const worklist = useWorklist();
const model = computed(() => headline(props.entry, { brief: true }));
/** The one thing most worth knowing about people's work on it. */
const work = computed(() => {
  const { state, inForce } = props.entry.grade;
  if (!inForce && state !== 'none')
    return { text: `Grade ${STATE_NAMES[state].toLowerCase()}`, tone: stateTone(state) };
  return maskStatus(props.entry);
});
</script>

<template>
  <div class="row grow" :class="{ tile }" :title="entry.name">
    <div class="picture">
      <PhotoThumbnail :id="entry.id" :large="tile" />
      <span v-if="worklist.ticked.has(entry.id)" class="ticked" role="img" aria-label="Ticked"
        ><Check
      /></span>
      <span
        v-if="entry.grade.inForce"
        class="verdict small"
        :title="`Final grade, by ${entry.grade.inForce.author}`"
      >
        <User />{{ String(entry.grade.inForce.verdict).replace('ungradable', 'U') }}</span
      >
    </div>
    <div class="grow">
      <p class="clip">{{ fileName(entry.name) }}</p>
      <p
        v-if="!session.modelHidden"
        class="row small model"
        :class="model.tone || 'quiet'"
        title="The model's suggestion"
      >
        <BrainCircuit /><span class="clip">{{ model.text }}</span>
      </p>
      <p class="clip small" :class="work.tone">{{ work.text }}</p>
    </div>
  </div>
</template>

<style scoped>
.tile {
  flex-direction: column;
  align-items: stretch;
  align-self: stretch;
  gap: 2px;
  padding-top: 8px;
}
.picture {
  position: relative;
  max-width: 192px;
}
.ticked,
.verdict {
  position: absolute;
  display: flex;
  align-items: center;
  padding-inline: 3px;
  min-width: 18px;
  height: 18px;
  font-weight: 700;
  color: var(--on-accent);
  background: var(--accent);
  border-radius: 4px;
}
.ticked {
  inset: 0 auto auto 0;
  background: var(--text);
}
.verdict {
  inset: auto 0 0 auto;
}
.model {
  gap: 3px;
}
.small svg {
  width: 1em;
}
</style>
