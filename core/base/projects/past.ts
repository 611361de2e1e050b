import { dirname } from 'node:path';
import type { Mio } from '../store/mio.ts';
import {
  ensureProject,
  knownPlace,
  leaveRoot,
  newProject,
  type ProjectPlace,
  placeAt,
  saveProject,
} from './identity.ts';
import type { Relation } from './kin.ts';
import { type Location, locate, originOf, realFolder, remoteOf } from './locate.ts';
import { arrivalTime, type Mark, markOf } from './marks.ts';
import { isSameRemote, type Named, type Owner, ownersOf, ownersWhere, projectsWithRemote } from './owners.ts';

/** What a transcript tells of a piece of work, besides its folder. */
export interface Occasion {
  at: number;
  /** When the transcript's file was made. */
  recordedAt: number;
  repositoryUrl?: string | undefined;
}

export interface Attribution {
  place: ProjectPlace;
  relation: Relation;
  /** Set when the disk may not always tell what it tells today, so that even work that is kept out needs a row. */
  isRepository: boolean;
  /** Gives the project a row. Call it inside a write. */
  ensure(): ProjectPlace;
}

/** Tells whose work was done in a folder, which may have been deleted or have changed hands since. */
export class FolderPast {
  readonly real: string;
  readonly #location: Location;
  readonly #mio: Mio;
  readonly #seen: Mark | undefined;
  /** The oldest first. */
  readonly #earlier: (Owner & { until: number })[];
  #present: ProjectPlace;
  #hasRow = false;

  constructor(mio: Mio, folder: string) {
    this.#mio = mio;
    this.real = realFolder(folder);
    this.#location = locate(folder, mio.machine.home);
    this.#seen = markOf(this.#location);
    this.#present = placeAt(mio, this.#location, this.#seen);
    const root = this.#present.root ?? this.#location.root;
    this.#earlier = ownersOf(mio.store, root)
      .map((owner, index) => {
        const arrival = index === 0 && this.#seen ? arrivalTime(root, this.#seen, owner.mark) : undefined;
        return { ...owner, until: arrival ?? owner.until ?? 0 };
      })
      .filter(({ id }) => id !== this.#present.id)
      .reverse();
  }

  attribute({ at, recordedAt, repositoryUrl }: Occasion): Attribution {
    const origin = repositoryUrl ? remoteOf(repositoryUrl) : undefined;
    // A time before every known owner points to none of them, so the file's own has to do.
    const time = at < (this.#earlier[0]?.mark?.made ?? 0) ? Math.max(at, recordedAt) : at;
    const earlier = this.#earlier.find(({ until }) => time < until);
    if (origin && this.#isStranger(origin, earlier ?? this.#present, at)) return this.#byOrigin(origin);
    if (earlier) return this.#other(earlier, origin, () => {});
    return {
      place: this.#present,
      relation: { projectId: this.#present.id, folder: this.real, origin },
      isRepository: this.#location.gitFolder !== null,
      ensure: () => this.#ensurePresent(),
    };
  }

  #ensurePresent(): ProjectPlace {
    if (!this.#hasRow) this.#present = ensureProject(this.#mio, this.real);
    this.#hasRow = true;
    return this.#present;
  }

  #other({ id, name }: Named, origin: string | undefined, save: () => void): Attribution {
    const place = { id, name, root: this.#present.root, branch: null };
    function ensure(): ProjectPlace {
      save();
      return place;
    }
    // What lies at the path today is another's, and only the folders around it count.
    const relation = { projectId: id, folder: dirname(place.root ?? this.real), origin };
    return { place, relation, isRepository: false, ensure };
  }

  /** Whether the origin belongs to another repository than that of `project`. */
  #isStranger(origin: string, project: Named, at: number): boolean {
    const { store } = this.#mio;
    const seen = project === this.#present ? this.#seen : undefined;
    // A repository that was there already has changed its origin since.
    if (seen && (!seen.origin || isSameRemote(seen.origin, origin) || (seen.made ?? 0) <= at)) return false;
    if (projectsWithRemote(store, origin, true).some(({ id }) => id === project.id)) return false;
    if (seen || !knownPlace(this.#mio, this.#location, this.#seen)) return true;
    return Boolean(store.get('SELECT 1 FROM projects WHERE id = ? AND remote NOT NULL', project.id));
  }

  #byOrigin(origin: string): Attribution {
    const mio = this.#mio;
    const { store } = mio;
    const project = this.#holderOf(origin) ?? newProject(store, origin);
    return this.#other(project, origin, () => {
      const isKnown = projectsWithRemote(store, origin, true).some(({ id }) => id === project.id);
      if (!isKnown) store.write('projects', () => saveProject(mio, project, origin));
      // Other hosts' transcripts from this folder name no origin.
      const { root } = this.#location;
      if (!this.#seen && ownersOf(store, root).length === 0) leaveRoot(mio, project.id, root);
    });
  }

  #holderOf(origin: string): Named | undefined {
    const { store, machine } = this.#mio;
    const [known] = projectsWithRemote(store, origin, true);
    if (known) return known;
    // A repository may have been given its origin since Mio last saw it.
    const holder = ownersWhere(store, 'until IS NULL AND is_repository', {})
      .map(({ root }) => locate(root, machine.home))
      .find((location) => isSameRemote(originOf(location), origin));
    return holder && placeAt(this.#mio, holder);
  }
}
