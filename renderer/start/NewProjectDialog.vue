<script setup lang="ts">
import { ref } from 'vue';
import type { Purpose } from '../../shared/purposes.ts';
import type { ProtocolName } from '../../shared/screening/protocols/index.ts';
import { api } from '../engine/client.ts';
import ModalDialog from '../parts/ModalDialog.vue';
import ProtocolChoice from '../project/ProtocolChoice.vue';
import { useDialogs } from '../stores/dialogs.ts';
import { useNavigation } from '../stores/navigation.ts';
import { useNotices } from '../stores/notices.ts';
import PurposeChoice from './PurposeChoice.vue';

const props = defineProps<{ home: string }>();
defineEmits<{ close: [] }>();
const navigation = useNavigation();
const name = ref('');
const purpose = ref<Purpose>('screening');
const protocol = ref<ProtocolName>('icdr');
const parent = ref(props.home);

async function changeParent(): Promise<void> {
  parent.value = (await useDialogs().chooseFolder('Where the project goes')) ?? parent.value;
}

async function create(): Promise<void> {
  if (navigation.creating) return;
  useNotices().forget();
  navigation.creating = true;
  await api.createProject
    .mutate({ parent: parent.value, name: name.value, purpose: purpose.value, protocol: protocol.value })
    .catch((error: unknown) => {
      navigation.creating = false;
      throw error;
    });
}
</script>

<template>
  <ModalDialog title="New project" @close="$emit('close')">
    <form class="stack" @submit.prevent="create">
      <label class="stack"
        >Project name <input v-model="name" type="text" required maxlength="80" autocomplete="off"
      /></label>
      <PurposeChoice v-model="purpose" />
      <p class="quiet small">
        This decides where the project starts. All three stay available, and Settings can change it.
      </p>
      <ProtocolChoice v-if="purpose === 'screening'" v-model="protocol" />
      <p class="row small">
        <span class="grow quiet place">It will be a folder in {{ parent }}</span>
        <button type="button" class="small" @click="changeParent">Change</button>
      </p>
      <div class="row end">
        <button type="button" @click="$emit('close')">Cancel</button>
        <button class="primary">Create the project</button>
      </div>
    </form>
  </ModalDialog>
</template>

<style scoped>
form {
  width: 40rem;
  gap: 12px;
}
.place {
  overflow-wrap: anywhere;
}
</style>
