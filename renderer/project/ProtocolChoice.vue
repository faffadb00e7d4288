<script setup lang="ts">
import { PROTOCOLS, type ProtocolName } from '../../shared/screening/protocols/index.ts';

const protocol = defineModel<ProtocolName>({ required: true });
</script>

<template>
  <label class="row">
    <span class="grow">Grading protocol</span>
    <select v-model="protocol">
      <option v-for="({ name }, code) in PROTOCOLS" :key="code" :value="code">{{ name }}</option>
    </select>
  </label>
</template>
