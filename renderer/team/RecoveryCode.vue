<script setup lang="ts">
import ModalDialog from '../parts/ModalDialog.vue';

defineProps<{ code: string }>();
defineEmits<{ close: [] }>();
</script>

<template>
  <ModalDialog title="Your recovery code" @close="$emit('close')" @cancel.prevent>
    <p>
      Write this down, and keep it away from the computer. It lets an administrator who has forgotten their
      password set a new one. It is shown only now, and any earlier code no longer works.
    </p>
    <p class="title code" tabindex="0" autofocus>{{ code }}</p>
    <div class="row end"><button class="primary" @click="$emit('close')">I have kept it</button></div>
  </ModalDialog>
</template>

<style scoped>
p {
  max-width: 34rem;
}
.code {
  font-family: ui-monospace, monospace;
  text-align: center;
  user-select: all;
}
</style>
