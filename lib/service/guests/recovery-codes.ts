// A recovery code is the random part of its guest's id, then a secret. People copy it by hand, so it is in
// Crockford's base 32, which has no letters that look alike.
import { randomInt } from 'node:crypto';
import { digest } from '../platform/digest.ts';

const ALPHABET = '0123456789abcdefghjkmnpqrstvwxyz';
const PLAYER_PREFIX = 'guest-';
const ID_LENGTH = 16;
/** 100 bits: too many to guess, even for someone who has the hash. */
const SECRET_LENGTH = 20;

function randomText(length: number): string {
  return Array.from({ length }, () => ALPHABET[randomInt(ALPHABET.length)]).join('');
}

export function newGuestId(): string {
  return PLAYER_PREFIX + randomText(ID_LENGTH);
}

/** Whose code it claims to be, and the hash that proves it. Case, spaces and dashes make no difference. */
export function readCode(code: string): { player: string; hash: string } {
  const plain = code
    .toLowerCase()
    .replace(/[\s\p{Pd}]/gu, '')
    .replace(/[il]/g, '1')
    .replace(/o/g, '0');
  return { player: PLAYER_PREFIX + plain.slice(0, ID_LENGTH), hash: digest(22, plain) };
}

export function mintCode(player: string): { code: string; hash: string } {
  const plain = player.slice(PLAYER_PREFIX.length) + randomText(SECRET_LENGTH);
  return { code: plain.toUpperCase().replace(/.{4}(?!$)/g, '$&-'), hash: readCode(plain).hash };
}
