<script setup lang="ts">
import { ref, useTemplateRef, watchEffect } from 'vue';
import { LONGEST_PASSWORD, SHORTEST_PASSWORD } from '../../shared/accounts.ts';

const password = defineModel<string>({ required: true });
const again = ref('');
const second = useTemplateRef('second');
watchEffect(() =>
  second.value?.setCustomValidity(again.value === password.value ? '' : 'The two passwords differ.'),
);
</script>

<template>
  <label class="field"
    >New password
    <input
      v-model="password"
      type="password"
      required
      :minlength="SHORTEST_PASSWORD"
      :maxlength="LONGEST_PASSWORD"
      autocomplete="new-password"
      :placeholder="`At least ${SHORTEST_PASSWORD} characters`"
  /></label>
  <label class="field"
    >The same again <input ref="second" v-model="again" type="password" required autocomplete="new-password"
  /></label>
</template>
