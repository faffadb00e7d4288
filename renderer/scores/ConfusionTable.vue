<script setup lang="ts">
const {
  referableFrom = 2,
  classes = [],
  corner = 'People ↓ Model →',
} = defineProps<{
  title: string;
  confusion: number[][];
  corner?: string;
  /** Their names, where they are not the five grades. */
  classes?: readonly string[];
  /** Misses below this class are marked. */ referableFrom?: number;
}>();
</script>

<template>
  <table>
    <caption class="quiet">
      {{
        title
      }}
    </caption>
    <tr>
      <th class="small">{{ corner }}</th>
      <th v-for="(_, grade) in confusion" :key="grade" scope="col">{{ classes[grade] ?? grade }}</th>
    </tr>
    <tr v-for="(row, truth) in confusion" :key="truth">
      <th scope="row">{{ classes[truth] ?? truth }}</th>
      <td
        v-for="(count, called) in row"
        :key="called"
        :class="{
          agreed: called === truth,
          quiet: count === 0,
          urgent: count > 0 && truth >= referableFrom && called < referableFrom,
        }"
      >
        <slot :truth :called>{{ count }}</slot>
      </td>
    </tr>
  </table>
</template>

<style scoped>
table {
  align-self: flex-start;
}
caption {
  text-align: left;
}
th,
td {
  min-width: 36px;
  padding: 3px 6px;
  text-align: center;
  vertical-align: middle;
}
.agreed {
  background: var(--raised);
}
</style>
