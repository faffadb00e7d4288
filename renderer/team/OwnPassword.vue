<script setup lang="ts">
import { ref } from 'vue';
import { api } from '../engine/client.ts';
import FormDialog from '../parts/FormDialog.vue';
import NewPassword from './NewPassword.vue';

const current = ref('');
const password = ref('');
const send = (): Promise<void> =>
  api.accounts.changePassword.mutate({ current: current.value, password: password.value });
</script>

<template>
  <FormDialog title="Change your password" action="Change it" :send>
    <label class="field"
      >Present password <input v-model="current" type="password" required autocomplete="current-password"
    /></label>
    <NewPassword v-model="password" />
    <p class="quiet">You will be signed out everywhere, this window included.</p>
  </FormDialog>
</template>
