import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { IDRID_LAYERS, type Layer } from '../../../../shared/layers.ts';
import { cocoJson, type CocoImage } from '../../formats/coco.ts';
import { exportStems, type Exporter } from './exporter.ts';
import { masksInForce } from './inForce.ts';

export const exportCoco: Exporter = (context) => {
  const { folder, partial, table } = context;
  const stemOf = exportStems(context.photos);
  const images: CocoImage[] = [];

  async function write(name: string, layers: readonly Layer[]): Promise<void> {
    const json = cocoJson(images, layers, table);
    if (json !== null) await writeFile(join(folder, name), json);
  }

  return {
    async add(photo) {
      const approved = masksInForce(context, photo);
      if (!approved) return [];
      const file = await context.writePhoto(photo, `images/${stemOf(photo)}`);
      if (!file) return [];
      images.push({ file, width: photo.width, height: photo.height, masks: approved.masks });
      return [file];
    },
    async finish() {
      await write('instances.json', IDRID_LAYERS);
      for (const layer of Object.keys(table).filter((each) => partial || !table[each].required))
        await write(`instances_${layer}.json`, [layer]);
    },
  };
};
