export interface TurnName {
  key: string;
  sessionId: string;
}

interface Node {
  /** Undefined for the root, which stands for all before the first turn that was read. */
  turn?: TurnName;
  parent?: Node;
  isUndone: boolean;
}

/** Which turn followed which. A rewind starts a new branch, and the turns off the latest branch are undone. */
export class Lineage {
  readonly #root: Node = { isUndone: false };
  readonly #byRecord = new Map<string, Node>();
  readonly #isPartial: boolean;
  readonly #onChange: (turn: TurnName, isUndone: boolean) => void;
  #head = this.#root;
  /** The record being read, and the turn that it follows. */
  #current: { id: string; follows: Node } | undefined;

  /** `isPartial` says that the reading began after the transcript's start. */
  constructor(isPartial: boolean, onChange: (turn: TurnName, isUndone: boolean) => void) {
    this.#isPartial = isPartial;
    this.#onChange = onChange;
  }

  /** False for a record that has been linked before. */
  link(id: string, parentId: string | null | undefined): boolean {
    if (this.#byRecord.has(id)) return false;
    const unseen = this.#isPartial ? this.#root : this.#head;
    const follows = parentId ? (this.#byRecord.get(parentId) ?? unseen) : parentId === null ? this.#root : this.#head;
    if (id) this.#byRecord.set(id, follows);
    this.#current = { id, follows };
    return true;
  }

  turnOf(recordId: string): TurnName | undefined {
    return this.#byRecord.get(recordId)?.turn;
  }

  /** This and the next answer false when they would have to know turns from before the reading began. */
  begin(turn: TurnName, mayRewind: boolean): boolean {
    const current = this.#current;
    const isKnown = !mayRewind || this.#returnTo(current?.follows ?? this.#head);
    this.#head = { turn, parent: this.#head, isUndone: false };
    if (current?.id) this.#byRecord.set(current.id, this.#head);
    this.#current = undefined;
    return isKnown;
  }

  undoFrom(key: string): boolean {
    let node: Node | undefined = this.#head;
    while (node && node.turn?.key !== key) node = node.parent;
    if (node?.parent) this.#moveHead(node.parent);
    return node !== undefined || !this.#isPartial;
  }

  #returnTo(node: Node): boolean {
    if (node === this.#head) return true;
    if (node === this.#root && this.#isPartial) return false;
    this.#moveHead(node);
    return true;
  }

  #moveHead(to: Node): void {
    let fork = to;
    for (; fork.isUndone && fork.parent; fork = fork.parent) this.#mark(fork, false);
    for (let node = this.#head; node !== fork && node.parent; node = node.parent) this.#mark(node, true);
    this.#head = to;
  }

  #mark(node: Node, isUndone: boolean): void {
    node.isUndone = isUndone;
    if (node.turn) this.#onChange(node.turn, isUndone);
  }
}
