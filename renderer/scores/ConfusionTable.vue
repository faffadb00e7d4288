<script setup lang="ts">
defineProps<{ title: string; confusion: number[][] }>();
</script>

<template>
  <table>
    <caption class="quiet">
      {{
        title
      }}
    </caption>
    <tr>
      <th class="small">People ↓ Model →</th>
      <th v-for="(_, grade) in confusion" :key="grade" scope="col">{{ grade }}</th>
    </tr>
    <tr v-for="(row, truth) in confusion" :key="truth">
      <th scope="row">{{ truth }}</th>
      <td
        v-for="(count, called) in row"
        :key="called"
        :class="{
          agreed: called === truth,
          quiet: count === 0,
          urgent: count > 0 && truth >= 2 && called < 2,
        }"
      >
        {{ count }}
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
