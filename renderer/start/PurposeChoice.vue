<script setup lang="ts">
import { PURPOSES, type Purpose } from '../../shared/purposes.ts';
import { WORKSPACES } from '../shell/screens.ts';

const purpose = defineModel<Purpose>({ required: true });
</script>

<template>
  <fieldset class="stack">
    <legend>What is it for?</legend>
    <label v-for="each in PURPOSES" :key="each" class="option">
      <input v-model="purpose" type="radio" name="purpose" :value="each" />
      <span class="grow"
        ><strong>{{ WORKSPACES[each].name }}</strong
        ><br /><span class="quiet">{{ WORKSPACES[each].about }}</span></span
      >
      <component :is="WORKSPACES[each].icon" class="quiet" />
    </label>
  </fieldset>
</template>

<style scoped>
legend {
  margin-bottom: 8px;
}
</style>
