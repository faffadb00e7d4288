<script setup lang="ts">
import { computed } from 'vue';
import { ownerOf } from '../../shared/annotation/owner.ts';
import { restore } from '../../shared/annotation/sheet.ts';
import { decoded } from '../../shared/masks/coding.ts';
import { intersect } from '../../shared/masks/mask.ts';
import { api, type Entry } from '../engine/client.ts';
import ModalDialog from '../parts/ModalDialog.vue';
import { useLoaded } from '../parts/useLoaded.ts';
import LayerDecision from './LayerDecision.vue';
import type { PhotoEditor } from './photoEditor.ts';
import { dateAndTime } from '../project/wording.ts';
import { useLayers } from '../stores/layers.ts';

const layerSet = useLayers();
const props = defineProps<{ editor: PhotoEditor; entry: Entry }>();
const emit = defineEmits<{ close: [] }>();
const key = computed(() => ({
  photoId: props.entry.id,
  layer: props.editor.layer,
  ...ownerOf(props.editor.work.editing, props.editor.layer, props.entry.layers),
}));
const { value: history, failure } = useLoaded(
  () => [key.value, props.entry.layers],
  async () =>
    (await api.annotation.history.query(key.value)).map((note, i) => ({ ...note, count: i + 1 })).reverse(),
);

async function bringBack(count: number): Promise<void> {
  const { editor } = props;
  const asked = key.value;
  const state = decoded(await api.annotation.revision.query({ ...asked, count }), editor.size);
  // A place that a later change has reopened stays open.
  const { touched } = editor.sheet.layers[asked.layer];
  const restored = editor.inConsensus ? { ...state, touched: intersect(state.touched, touched) } : state;
  editor.commit(`Restored revision ${count}`, restore(asked.layer, restored));
  emit('close');
}
</script>

<template>
  <ModalDialog :title="`History: ${layerSet.name(editor.layer)}, ${key.annotator}`" @close="emit('close')">
    <LayerDecision :heads="entry.layers" :layer="editor.layer" />
    <p v-if="failure" class="caution">{{ failure }}</p>
    <p v-else-if="history?.length === 0" class="quiet">This layer has not been edited yet.</p>
    <div class="revisions">
      <table>
        <tr v-for="({ count, action, author, madeAt }, i) in history" :key="count">
          <td class="quiet">{{ count }}</td>
          <td>{{ action }}</td>
          <td>{{ author }}</td>
          <td class="quiet">{{ dateAndTime(madeAt) }}</td>
          <td>
            <button v-if="i > 0" class="small" @click="bringBack(count)">Restore</button>
            <span v-else class="quiet">Latest</span>
          </td>
        </tr>
      </table>
    </div>
    <div class="row">
      <p class="grow quiet">Restoring adds a revision, so it loses nothing and can be undone.</p>
      <button autofocus @click="emit('close')">Close</button>
    </div>
  </ModalDialog>
</template>

<style scoped>
.revisions {
  max-height: 60vh;
  overflow-y: auto;
}
td {
  vertical-align: middle;
}
</style>
