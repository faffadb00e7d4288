<script setup lang="ts">
import { computed, ref } from 'vue';
import { api } from '../engine/client.ts';
import ModalDialog from '../parts/ModalDialog.vue';
import { useWorklist } from '../stores/worklist.ts';

const worklist = useWorklist();
const open = ref(false);

const NAMES_SHOWN = 10;
const MOST_CAUSES = 200;
const causes = computed(() => [...Map.groupBy(worklist.refused, ({ reason }) => reason)]);

async function forget(): Promise<void> {
  await api.project.forgetRefused.mutate();
  open.value = false;
}
</script>

<template>
  <button v-if="worklist.refused.length" class="caution small" @click="open = true">
    {{ worklist.refused.length }} not imported: see why
  </button>
  <ModalDialog v-if="open" title="Not imported" @close="open = false">
    <table class="ruled">
      <tr v-for="[reason, files] in causes.slice(0, MOST_CAUSES)" :key="reason">
        <th scope="row">
          <p v-for="{ name } in files.slice(0, NAMES_SHOWN)" :key="name">{{ name }}</p>
          <p v-if="files.length > NAMES_SHOWN">
            and {{ (files.length - NAMES_SHOWN).toLocaleString('en') }} more
          </p>
        </th>
        <td>{{ reason }}</td>
      </tr>
    </table>
    <p v-if="causes.length > MOST_CAUSES">{{ causes.length - MOST_CAUSES }} other causes are not shown.</p>
    <p class="quiet">Correct these files, or copy them from the camera again. Then import them once more.</p>
    <div class="row end">
      <button @click="forget">Clear this list</button>
      <button class="primary" autofocus @click="open = false">Close</button>
    </div>
  </ModalDialog>
</template>
