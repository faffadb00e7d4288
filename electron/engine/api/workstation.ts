import { EventEmitter } from 'node:events';
import { existsSync, mkdirSync, realpathSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { isWithin } from '../formats/folders.ts';
import { rankBackends, type Backend } from '../jobs/chooseBackend.ts';
import { policyOf, savePolicy, type Policy } from '../project/policy.ts';
import { allPhotos } from '../project/photos.ts';
import { messageOf, Problem } from '../problem.ts';
import { refuseInsideProject } from '../project/outsideProjects.ts';
import { isProject, openProject } from '../project/project.ts';
import { noticeTo, type Announcement } from './events.ts';
import { Grants } from './grants.ts';
import { OpenProject } from './openProject.ts';
import { readSettings, writeSettings, type Settings } from './settings.ts';

const RECENT = 8;

/** What is asked when a project is made. */
type Choices = Partial<Pick<Policy, 'purpose' | 'protocol'>>;

/** Everything that one running engine holds: the open project, the grants and the user's settings. */
export class Workstation {
  readonly events = new EventEmitter<{ event: [Announcement] }>().setMaxListeners(0);
  readonly grants = new Grants();
  /** Those of the grants that colleagues on the network have too. */
  readonly sharedGrants = new Grants();
  readonly home: string;

  current: OpenProject | null = null;
  settings: Settings;
  #backend: Promise<Backend> | undefined;

  constructor(home: string) {
    mkdirSync(home, { recursive: true, mode: 0o700 });
    this.home = realpathSync.native(home);

    this.settings = readSettings(home);
    this.grants.add(home);
  }

  backend(): Promise<Backend> {
    return (this.#backend ??= rankBackends().then(([best]) => best));
  }

  readonly emit = (event: Announcement): void => {
    this.events.emit('event', event);
  };

  /** Tells the listener when the first job starts, and when the last ends. */
  onBusy(listener: (busy: boolean) => void): void {
    let busy = false;
    this.events.on('event', () => {
      if (busy !== Boolean(this.current?.jobs.length)) listener((busy = !busy));
    });
  }

  /** Checks a place that a job will use, and remembers it, so that the job can resume after a restart. */
  grantToJob(paths: readonly string[], grants: Grants): string[] {
    const places = paths.map((path) => grants.check(path));
    const { current, settings } = this;
    if (!current) return places;
    const { folder } = current.project;
    const earlier = current.jobs.length > 0 ? (settings.jobPlaces[folder] ?? []) : [];
    this.#keep({ jobPlaces: { ...settings.jobPlaces, [folder]: [...earlier, ...places] } });
    return places;
  }

  #keep(change: Partial<Settings>): void {
    this.settings = { ...this.settings, ...change };
    try {
      writeSettings(this.home, this.settings);
    } catch (error) {
      // Not thrown: the settings still apply until Redfree is closed, and a full disk must not block a backup to another disk.
      this.emit(
        noticeTo('administer', {
          tone: 'problem',
          text: `Your settings were not saved. ${messageOf(error)}`,
        }),
      );
    }
  }

  remember(change: Partial<Settings>): void {
    this.#keep(change);
    this.emit({ type: 'refresh' });
  }

  /** The project that a page believes to be open, provided that it still is. */
  projectFor(key: unknown): OpenProject {
    if (this.current && this.current.key === key) return this.current;
    throw new Problem('This project has been closed, perhaps from another window.');
  }

  open(folder: string, { create = false, ...chosen }: Choices & { create?: boolean } = {}): OpenProject {
    if (this.current?.project.folder === resolve(folder)) return this.current;
    const project = openProject(folder, { create });
    if (Object.keys(chosen).length > 0) savePolicy(project.db, { ...policyOf(project.db), ...chosen });
    this.current?.close();
    this.current = null;
    const own = realpathSync.native(project.folder);
    const places = [own, ...(this.settings.jobPlaces[project.folder] ?? [])];
    const allowed = (path: string): boolean =>
      this.grants.covers(path) || places.some((place) => isWithin(path, place));
    this.current = new OpenProject(project, { allowed, emit: this.emit });
    this.#resumeWatching(this.current);
    const others = this.settings.recent.filter((path) => path !== project.folder);
    this.remember({ recent: [project.folder, ...others].slice(0, RECENT) });
    return this.current;
  }

  create(parent: string, name: string, chosen: Choices = {}): void {
    const folder = join(parent, name);
    if (basename(folder) !== name || /[<>:"/\\|?*]|^\.|\.$/.test(name)) {
      throw new Problem(
        'A project\'s name cannot start or end with a full stop, or hold any of < > : " / \\ | ? *',
      );
    }
    if (isProject(folder))
      throw new Problem('A project of that name already exists. Open it, or choose another name.');
    refuseInsideProject(folder);
    this.open(folder, { create: true, ...chosen });
  }

  get watched(): string | null {
    return (this.current && this.settings.watched[this.current.project.folder]) ?? null;
  }

  watch(folder: string | null): void {
    if (!this.current) return;
    const own = this.current.project.folder;
    const others = Object.entries(this.settings.watched).filter(([project]) => project !== own);
    this.current.watch.follow(folder);
    this.remember({ watched: Object.fromEntries(folder === null ? others : [...others, [own, folder]]) });
  }

  #resumeWatching(open: OpenProject): void {
    const folder = this.watched;
    if (folder === null || !existsSync(folder)) return;
    this.grants.add(folder);
    open.watch.follow(folder);
  }

  get sampleFolder(): string {
    return join(this.home, 'Simulated sample');
  }

  openSample(): void {
    const open = this.open(this.sampleFolder, { create: true, purpose: 'screening' });
    if (open.jobs.length === 0 && allPhotos(open.project.db).length === 0) open.start({ kind: 'sample' });
  }

  close(): void {
    this.current?.close();
    this.current = null;
    this.emit({ type: 'refresh' });
  }
}
