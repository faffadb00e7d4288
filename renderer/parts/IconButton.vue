<script setup lang="ts">
import { TooltipContent, TooltipRoot, TooltipTrigger } from 'reka-ui';
import type { Component } from 'vue';

defineOptions({ inheritAttrs: false });
defineProps<{
  icon: Component;
  label: string;
  shortcut?: string;
  /** Says more than the label. */ tip?: string;
}>();
</script>

<template>
  <TooltipRoot>
    <TooltipTrigger class="plain icon-button" :aria-label="label" v-bind="$attrs">
      <component :is="icon" /><slot />
    </TooltipTrigger>
    <TooltipContent class="floating tooltip row small" :side-offset="6" side="bottom" :collision-padding="8">
      {{ tip ?? label }} <kbd v-if="shortcut">{{ shortcut }}</kbd>
    </TooltipContent>
  </TooltipRoot>
</template>

<style>
button.icon-button {
  flex: none;
  padding-inline: 6px;
}
</style>
