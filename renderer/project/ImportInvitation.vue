<script setup lang="ts">
import { FolderDown } from '@lucide/vue';
import EmptyState from '../parts/EmptyState.vue';
import { useIntake } from '../stores/intake.ts';
import { useSession } from '../stores/session.ts';

const session = useSession();
const intake = useIntake();
</script>

<template>
  <EmptyState
    v-if="!session.allows('screen')"
    :icon="FolderDown"
    title="There are no photos yet"
    text="A grader or an administrator imports them."
  />
  <EmptyState
    v-else
    :icon="FolderDown"
    title="Drop photos or folders here"
    text="Redfree copies them into the project and analyses them. It reads JPEG, PNG, TIFF and DICOM, among others. Patient lists, data sets with masks and work packages go here too."
  >
    <button class="primary" @click="intake.choose('folders')">Choose a folder <kbd>I</kbd></button>
    <button @click="intake.choose('files')">Choose files</button>
  </EmptyState>
</template>
