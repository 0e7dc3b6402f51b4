import type { Rule } from '../../rule.ts';
import { withSpecimens } from '../effects/specimens.ts';
import { bytecodeMismatch } from './bytecode-mismatch.ts';
import { bytecodeUnreadable } from './bytecode-unreadable.ts';
import { bytecodeWithoutSource } from './bytecode-without-source.ts';
import { inputToCode } from './input-to-code.ts';
import { nativeExecutable } from './native-executable.ts';
import { obfuscatedCode } from './obfuscated-code.ts';
import { unsafeDeserialisation } from './unsafe-deserialisation.ts';

export const codeRules: Rule[] = [
  bytecodeMismatch,
  bytecodeUnreadable,
  bytecodeWithoutSource,
  ...[inputToCode, obfuscatedCode, unsafeDeserialisation].map(withSpecimens),
  nativeExecutable,
];
