// Enhanced views of a photo, each at the photo's own size.
import sharp from 'sharp';
import { clamp, type Size } from '../../../shared/geometry.ts';
import { forEachSpan, toPixels } from '../../../shared/masks/mask.ts';
import { polygon } from '../../../shared/masks/shapes.ts';
import { toSharp, type Picture } from '../formats/photo.ts';
import { withOpenCv } from './opencv.ts';
import { findRetina, type Crop } from './retina.ts';
import type { Filter } from '../../../shared/views.ts';
import { PRASAD_BOX, prasadEnhanced, wangSteps } from './enhancements.ts';
import { entropyImage } from './entropy.ts';
import { wholeField } from './fields.ts';
import { asPicture, greenOf, luminanceOf, stretchedGrey, type Grey } from './grey.ts';

/** Equalises the lightness only, so that red and yellow lesions keep their hues. */
function clahe({ pixels, width, height }: Picture): Promise<Picture> {
  return withOpenCv((cv, own) => {
    const image = own(new cv.Mat(height, width, cv.CV_8UC3));
    image.data.set(pixels);
    cv.cvtColor(image, image, cv.COLOR_RGB2YCrCb as number);
    const planes = own(new cv.MatVector());
    cv.split(image, planes);
    const lightness = own(planes.get(0));
    own(new cv.CLAHE(3, new cv.Size(8, 8))).apply(lightness, lightness);
    cv.merge(planes, image);
    cv.cvtColor(image, image, cv.COLOR_YCrCb2RGB as number);
    return { pixels: image.data.slice(), width, height };
  });
}

/** Ben Graham's view: four times each pixel's difference from its neighbourhood, on mid grey. */
async function graham(photo: Picture): Promise<Picture> {
  const { width, height } = photo;
  const retina = await findRetina(photo);
  const inside = retina ? polygon(retina.outline, photo) : Uint32Array.of(0, width * height);
  const alpha = toPixels(inside, photo);
  // The neighbourhood is smooth, so it is found at a small size. Alpha keeps the surround out of it.
  const shrink = Math.max(1, (retina?.square.side ?? width) / 240);
  const masked = await toSharp(photo)
    .joinChannel(Buffer.from(alpha), { raw: { width, height, channels: 1 } })
    .raw()
    .toBuffer();
  const small = await sharp(masked, { raw: { width, height, channels: 4 } })
    .resize(Math.ceil(width / shrink), Math.ceil(height / shrink), { fit: 'fill' })
    .blur({ sigma: 4, minAmplitude: 0.01 })
    .png()
    .toBuffer();
  const around = await sharp(await sharp(small).removeAlpha().toBuffer())
    .resize(width, height, { fit: 'fill' })
    .raw()
    .toBuffer();

  const pixels = new Uint8Array(photo.pixels.length);
  forEachSpan(inside, width, (y, left, right) => {
    for (let i = (y * width + left) * 3; i < (y * width + right) * 3; i++) {
      pixels[i] = clamp(128 + 4 * (photo.pixels[i] - around[i]), 0, 255);
    }
  });
  return { pixels, width, height };
}

/** The methods work at their own sizes, so their views are made at about those, and enlarged. */
function madeAt(
  box: Size,
  make: (field: Crop) => Grey | Promise<Grey>,
): (photo: Picture) => Promise<Picture> {
  return async (photo) => asPicture(await stretchedGrey(await make(await wholeField(photo, box)), photo));
}

export const FILTERS: Record<Filter, (photo: Picture) => Promise<Picture>> = {
  'red-free': (photo) => Promise.resolve(asPicture(greenOf(photo))),
  clahe,
  graham,
  entropy: (photo) => Promise.resolve(asPicture(entropyImage(luminanceOf(photo), 9))),
  wang: madeAt({ width: 1024, height: 1024 }, async (field) => (await wangSteps(field)).Equalised),
  prasad: madeAt(PRASAD_BOX, prasadEnhanced),
};
