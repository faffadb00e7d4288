<script setup lang="ts">
import { ref } from 'vue';
import { api } from '../engine/client.ts';
import ModalDialog from '../parts/ModalDialog.vue';
import { useWorklist } from '../stores/worklist.ts';

const worklist = useWorklist();
const open = ref(false);

async function forget(): Promise<void> {
  await api.project.forgetRefused.mutate();
  open.value = false;
}
</script>

<template>
  <button v-if="worklist.refused.length" class="caution" @click="open = true">
    {{ worklist.refused.length }} not imported: see why
  </button>
  <ModalDialog v-if="open" title="Not imported" @close="open = false">
    <table>
      <tr v-for="{ name, reason } in worklist.refused" :key="name + reason">
        <th scope="row">{{ name }}</th>
        <td>{{ reason }}</td>
      </tr>
    </table>
    <p class="quiet">Mend these or copy them from the camera again, then import them again.</p>
    <div class="row end">
      <button @click="forget">Clear this list</button>
      <button class="primary" autofocus @click="open = false">Close</button>
    </div>
  </ModalDialog>
</template>

<style scoped>
button.caution {
  margin: 8px 10px;
}
</style>
