import type { Component } from 'vue';
import { createMemoryHistory, createRouter, type RouteRecordRaw } from 'vue-router';
import AnnotateScreen from '../annotate/AnnotateScreen.vue';
import CompareScreen from '../compare/CompareScreen.vue';
import HomeScreen from '../home/HomeScreen.vue';
import IntakeScreen from '../intake/IntakeScreen.vue';
import LettersScreen from '../letters/LettersScreen.vue';
import MeasurementsScreen from '../measurements/MeasurementsScreen.vue';
import MethodsScreen from '../methods/MethodsScreen.vue';
import ModelScreen from '../models/ModelScreen.vue';
import RetrainingScreen from '../models/RetrainingScreen.vue';
import PhotoScreens from '../project/PhotoScreens.vue';
import QualityScreen from '../quality/QualityScreen.vue';
import ReadingScreen from '../reading/ReadingScreen.vue';
import ReferralScreen from '../referrals/ReferralScreen.vue';
import ScoresScreen from '../scores/ScoresScreen.vue';
import VisitsScreen from '../screening/VisitsScreen.vue';
import StudyScreen from '../study/StudyScreen.vue';
import TeamScreen from '../team/TeamScreen.vue';
import type { Screen } from './screens.ts';

const screen = (name: Screen, component: Component): RouteRecordRaw => ({
  name,
  path: `/${name}`,
  component,
});

export const router = createRouter({
  // The page's address must not change: a restarted engine hands over its token there, and a new page would lose unsaved edits.
  history: createMemoryHistory(),
  routes: [
    { name: 'home', path: '/', component: HomeScreen },
    screen('intake', IntakeScreen),
    screen('visits', VisitsScreen),
    screen('referrals', ReferralScreen),
    screen('letters', LettersScreen),
    screen('quality', QualityScreen),
    screen('team', TeamScreen),
    screen('study', StudyScreen),
    screen('scores', ScoresScreen),
    screen('model', ModelScreen),
    screen('retraining', RetrainingScreen),
    {
      path: '/photo',
      component: PhotoScreens,
      meta: { showsPhoto: true },
      children: [
        screen('photos', ReadingScreen),
        screen('annotate', AnnotateScreen),
        screen('compare', CompareScreen),
        screen('measurements', MeasurementsScreen),
        screen('methods', MethodsScreen),
      ],
    },
  ],
});
