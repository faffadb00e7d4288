<script setup lang="ts">
import { CornerLeftUp, Folder } from '@lucide/vue';
import { onMounted, shallowRef } from 'vue';
import { api, type Answers } from '../engine/client.ts';
import ModalDialog from './ModalDialog.vue';

defineProps<{ title: string }>();
const emit = defineEmits<{ answer: [value: string | null] }>();
const here = shallowRef<Answers['browse'] & { path: string | null }>({
  path: null,
  parent: null,
  isProject: false,
  folders: [],
});

async function enter(path: string | null): Promise<void> {
  here.value = { ...(await api.browse.query(path)), path };
}

onMounted(() => enter(null));
</script>

<template>
  <ModalDialog :title @close="emit('answer', null)">
    <p class="quiet">
      {{
        here.path ??
        'Open one of these folders. To reach other folders, start Redfree with: redfree serve --allow FOLDER'
      }}
    </p>
    <ul>
      <li v-if="here.path">
        <button class="plain" @click="enter(here.parent)"><CornerLeftUp /> Up</button>
      </li>
      <li v-if="here.isProject" class="quiet note">This folder is a Redfree project.</li>
      <li v-for="{ path, isProject } in here.isProject ? [] : here.folders" :key="path">
        <button class="plain" @click="enter(path)">
          <Folder class="quiet" /> {{ path.slice(here.path ? here.path.length + 1 : 0) }}
          <span v-if="isProject" class="quiet">(project)</span>
        </button>
      </li>
    </ul>
    <div class="row end">
      <button @click="emit('answer', null)">Cancel</button>
      <button class="primary" :disabled="!here.path" @click="emit('answer', here.path)">
        Choose this {{ here.isProject ? 'project' : 'folder' }}
      </button>
    </div>
  </ModalDialog>
</template>

<style scoped>
ul {
  height: 280px;
  overflow-y: auto;
  background: var(--ground);
  border-radius: 5px;
}
.note {
  padding: 6px 12px;
}
li button {
  width: 100%;
  justify-content: flex-start;
}
</style>
