// The remote's files: JSON Lines, gzipped, then encrypted if there is a key. None is ever changed. See docs/sync.md.
import { randomBytes } from 'node:crypto';
import { promisify } from 'node:util';
import { gunzip, gzip } from 'node:zlib';
import { Decrypter, Encrypter, identityToRecipient } from 'age-encryption';
import { z } from 'zod';
import { validate } from '../../base/operations/validate.ts';
import { parseLine } from '../../base/system/json-lines.ts';
import { MioError, reasonOf } from '../../contract/errors.ts';
import { isMessage, type Message, say } from '../../contract/message.ts';
import type { Link } from './link.ts';
import { FORMAT, newerRemote } from './manifest.ts';
import type { Entry, Repository } from './repository.ts';

export type Kind = 'first' | 'turns' | 'notes';

const NAME = /^(\d{8})\.(\w+)\.[\da-f]+\.(first|turns|notes)\.jsonl\.gz(?:\.age)?$/;

/** A file is closed once it is this long, so that forgetting one record rewrites little. */
const FULL_BYTES = 2 * 2 ** 20;
const MAX_BYTES = 64 * 2 ** 20;

export interface RemoteFile extends Entry {
  /** Files are read in this order, which is that of their turns as far as it is known. */
  order: number;
  writer: string;
  kind: Kind;
}

const headerSchema = z.object({
  mio: z.literal('sync'),
  format: z.int().min(1),
  machine: z.string().max(300),
  at: z.int().min(0).max(8.64e15),
});

export interface Content {
  header: z.output<typeof headerSchema>;
  lines: Buffer[];
}

export function remoteFiles(entries: Entry[]): RemoteFile[] {
  return entries.flatMap((entry) => {
    const [, order, writer, kind] = (entry.type === 'blob' && NAME.exec(entry.name)) || [];
    return writer ? { ...entry, order: Number(order), writer, kind: kind as Kind } : [];
  });
}

function splitLines(bytes: Buffer): Buffer[] {
  const lines: Buffer[] = [];
  for (let start = 0; start < bytes.length; ) {
    const end = bytes.indexOf('\n', start) + 1 || bytes.length;
    if (end - start > 1) lines.push(bytes.subarray(start, end));
    start = end;
  }
  return lines;
}

export class Files {
  readonly #repository: Repository;
  readonly #link: Link;
  readonly #now: () => number;

  constructor(repository: Repository, link: Link, now: () => number) {
    this.#repository = repository;
    this.#link = link;
    this.#now = now;
  }

  /** For a damaged file, what is wrong with it. */
  async read(file: RemoteFile): Promise<Content | Message> {
    if (file.size > MAX_BYTES) return say('It is larger than 64 MB.');
    const bytes = await this.#repository.read(file);
    const content = await this.#decode(bytes).catch((error) =>
      say('It cannot be opened ({reason}).', { reason: reasonOf(error) }),
    );
    if (!isMessage(content) && content.header.format > FORMAT) throw newerRemote();
    return content;
  }

  /** Puts lines into as many new files as they fill. */
  async write(kind: Kind, order: number, lines: Iterable<object> | AsyncIterable<object>): Promise<RemoteFile[]> {
    const written: Entry[] = [];
    let texts: string[] = [];
    let length = 0;
    for await (const line of lines) {
      const text = `${JSON.stringify(line)}\n`;
      texts.push(text);
      length += text.length;
      if (length < FULL_BYTES) continue;
      written.push(await this.#add(kind, order + written.length, texts));
      [texts, length] = [[], 0];
    }
    if (texts.length > 0) written.push(await this.#add(kind, order + written.length, texts));
    return remoteFiles(written);
  }

  async #decode(bytes: Buffer): Promise<Content> {
    const { key } = this.#link;
    const decrypter = new Decrypter();
    if (key) decrypter.addIdentity(key.identity);
    const packed = key ? await decrypter.decrypt(bytes) : bytes;
    const [first, ...lines] = splitLines(await promisify(gunzip)(packed, { maxOutputLength: MAX_BYTES }));
    if (!first) throw new MioError('invalid_input', say('it is empty'));
    return { header: validate(headerSchema, parseLine(first)), lines };
  }

  async #add(kind: Kind, order: number, texts: string[]): Promise<Entry> {
    const { id, name, key } = this.#link;
    const header = { mio: 'sync', format: FORMAT, machine: name, at: Math.round(this.#now()) };
    const packed = await promisify(gzip)(`${JSON.stringify(header)}\n${texts.join('')}`);
    const place = String(Math.min(order, 99_999_999)).padStart(8, '0');
    const fileName = `${place}.${id}.${randomBytes(6).toString('hex')}.${kind}.jsonl.gz`;
    if (!key) return this.#repository.add(fileName, packed);
    const encrypter = new Encrypter();
    encrypter.addRecipient(await identityToRecipient(key.identity));
    return this.#repository.add(`${fileName}.age`, await encrypter.encrypt(packed));
  }
}
