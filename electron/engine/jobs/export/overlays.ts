import { join } from 'node:path';
import { exportStems, type Exporter } from './exporter.ts';
import { masksInForce } from './inForce.ts';

export const exportOverlays: Exporter = (context) => {
  const stemOf = exportStems(context.photos);
  return {
    async add(photo) {
      const approved = masksInForce(context, photo);
      if (!approved) return [];
      const file = join(approved.complete ? 'overlays' : 'overlays-partly-annotated', `${stemOf(photo)}.png`);
      await context.worker.run(
        'exportOverlay',
        context.project.folder,
        photo,
        approved.masks,
        context.table,
        join(context.folder, file),
      );
      return [file];
    },
  };
};
