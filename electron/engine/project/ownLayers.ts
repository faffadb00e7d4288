import type { Database } from 'better-sqlite3';
import { USUAL_DESIGN } from '../../../shared/annotation/study.ts';
import type { LayerTable } from '../../../shared/layers.ts';
import { layerTable, MOST_OWN_LAYERS, OWN_KEYS, type OwnLayer } from '../../../shared/ownLayers.ts';
import { ownLayerSchema } from '../formats/layerList.ts';
import { layerNamed } from '../formats/maskValues.ts';
import { Problem } from '../problem.ts';
import { designOf, saveDesign } from './studyDesign.ts';

export function ownLayersOf(db: Database): OwnLayer[] {
  const stored = db.prepare<[], string>('SELECT json FROM own_layer ORDER BY id').pluck().all();
  return stored.map((json) => ownLayerSchema.parse(JSON.parse(json)));
}

export const layerTableOf = (db: Database): LayerTable => layerTable(ownLayersOf(db));

export const freeKey = (db: Database): OwnLayer['key'] =>
  OWN_KEYS.find((key) => ownLayersOf(db).every((layer) => layer.key !== key)) ?? null;

function save(db: Database, layer: OwnLayer): void {
  const others = ownLayersOf(db).filter(({ code }) => code !== layer.code);
  // Imports find a layer by its name, so no two may answer to one.
  const namesake = layerNamed(layer.name, layerTable(others));
  if (namesake)
    throw new Problem(`That name already stands for the layer “${layerTable(others)[namesake].name}”.`);
  const rival = others.find(({ key }) => key !== null && key === layer.key);
  if (rival) throw new Problem(`The key ${rival.key ?? ''} belongs to “${rival.name}”.`);
  db.prepare(
    'INSERT INTO own_layer (code, json) VALUES (?, ?) ON CONFLICT DO UPDATE SET json = excluded.json',
  ).run(layer.code, JSON.stringify(layer));
}

export function addOwnLayer(db: Database, layer: OwnLayer): void {
  const own = ownLayersOf(db);
  const same = own.find(({ code }) => code === layer.code);
  if (same) throw new Problem(`The project has that layer already, as “${same.name}”.`);
  if (own.length >= MOST_OWN_LAYERS)
    throw new Problem(`A project can have ${MOST_OWN_LAYERS} layers of its own.`);
  save(db, layer);
}

export function changeOwnLayer(db: Database, change: Omit<OwnLayer, 'kind'>): void {
  const before = ownLayersOf(db).find(({ code }) => code === change.code);
  if (!before) throw new Problem('This layer has been removed.');
  save(db, { ...before, ...change });
}

/** For layers that come with files. Those that the project has keep their names, colours and keys. */
export function adoptOwnLayers(db: Database, layers: readonly OwnLayer[]): void {
  for (const layer of layers) {
    const own = ownLayersOf(db);
    if (own.some(({ code }) => code === layer.code)) continue;
    const name = layerNamed(layer.name, layerTable(own))
      ? `${layer.name.slice(0, 25)} (${layer.code})`
      : layer.name;
    addOwnLayer(db, {
      ...layer,
      name,
      key: own.some(({ key }) => key === layer.key) ? freeKey(db) : layer.key,
    });
  }
}

export function removeOwnLayer(db: Database, code: string): void {
  if (db.prepare('SELECT 1 FROM mask_layer WHERE layer = ?').get(code))
    throw new Problem(
      "Someone has worked on this layer, and Redfree never deletes people's work. You can rename it.",
    );
  db.transaction(() => {
    const design = designOf(db);
    const layers = design.layers.filter((layer) => layer !== code);
    saveDesign(db, { ...design, layers: layers.length > 0 ? layers : USUAL_DESIGN.layers });
    db.prepare('DELETE FROM own_layer WHERE code = ?').run(code);
  })();
}
