// What findings record as codes, with the sentence that the screen and results.csv give for each.

/** In the photo's pixels. The smallest retinas that the models were trained on are about 450 across. */
export const SMALLEST_RETINA = 400;

export const NO_RETINA_CAUSES = {
  noField: 'Nothing in the picture stands out as a field of view.',
  notRetina: 'The picture does not show a retina.',
};

export const UNGRADABLE_CAUSES = {
  emptyField: "The picture has a camera's round field, but no retina can be made out in it.",
  monochrome: 'The photo has one colour channel, and the models grade only colour photos.',
  tooSmall: `The retina is under ${SMALLEST_RETINA} pixels across, too few to show small lesions.`,
  unclear: 'The view is too blurred, dark, washed out or covered.',
  partial: 'Much of the field is covered or in shadow.',
  noLandmark: 'Neither the disc nor the fovea can be seen.',
  fewVessels: 'Too few vessels can be seen to rule out small lesions.',
  blurred: 'The photo is too blurred to rule out small lesions.',
  noMacula: 'The macula is hidden or outside the field, and no other photo of this eye is known to show it.',
};

/** Why a graded photo needs a closer look. */
export const ATTENTION = {
  lesionsButMild: 'Haemorrhages or exudates are marked, but the grade is below moderate.',
  dotsButNone: 'Microaneurysms are marked, but the grade is 0.',
  edemaButMild: 'The edema risk means hard exudates, but the grade is below moderate.',
  edemaButNoExudate: 'The edema risk means hard exudates, but none is marked.',
  exudatesButNoEdema: 'Hard exudates are marked, but the edema risk is 0.',
  gradeButNoLesion: 'The grade means lesions, but none is marked.',
  maculaUnseen: 'The macula is not seen in this photo, so its edema risk may be higher.',
};

export type NoRetinaCause = keyof typeof NO_RETINA_CAUSES;
export type UngradableCause = keyof typeof UNGRADABLE_CAUSES;
export type Attention = keyof typeof ATTENTION;
