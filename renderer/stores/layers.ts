import { defineStore } from 'pinia';
import { computed } from 'vue';
import type { Layer } from '../../shared/layers.ts';
import { layerTable, type OwnLayer } from '../../shared/ownLayers.ts';
import { useSession } from './session.ts';

/** The open project's layers. */
export const useLayers = defineStore('layers', () => {
  const session = useSession();
  // As text, so that the table is made anew only when a layer has changed.
  const stored = computed(() => JSON.stringify(session.project?.ownLayers ?? []));
  const table = computed(() => layerTable(JSON.parse(stored.value) as OwnLayer[]));
  const codes = computed(() => Object.keys(table.value));
  return {
    /** Screens that hold something for each layer or key start afresh when this changes. */
    revision: computed(() => codes.value.map((layer) => [layer, table.value[layer].key]).join()),
    table,
    codes,
    lesions: computed(() => codes.value.filter((layer) => table.value[layer].kind === 'lesion')),
    /** Those that have a key. */
    keyed: computed(() =>
      Object.entries(table.value).flatMap(([layer, { key, name }]) => (key ? { layer, key, name } : [])),
    ),
    /** Unsaved work can outlast its project's table. */
    name: (layer: Layer): string => (layer in table.value ? table.value[layer].name : layer),
    /** For the middle of a sentence. A name such as IRMA keeps its capitals. */
    lowerName: (layer: Layer): string =>
      table.value[layer].name.replace(/^\p{Lu}(?=\p{Ll})/u, (first) => first.toLowerCase()),
  };
});
