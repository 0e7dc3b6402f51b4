import type { Call, Datum } from './types.ts';

/** The name of a wallet or key pair. It holds its key as its subject: its address and what it signs are not the key. */
export const SIGNER = 'signer';

const MAKES_SIGNER =
  /(?:^|\.)(?:Keypair|KeyPair|\w*Wallet|Account|SigningKey|\w*PrivateKey|ECPair)(?:\.(?:from|create|privateKey)\w*)?$|\.(?:account\.from_key|(?:privateKey|mnemonic)ToAccount|createKeyPairSigner\w*|load_pem_private_key|createPrivateKey)$/;
const GIVES_KEY =
  /secret|private|seed|mnemonic|phrase|export|bytes|json|encode|encrypt|^_?(?:signing_?)?key$|to_?string|base58/i;

export function makesSigner({ name, receiver }: Call): boolean {
  return receiver.kind === 'thing' && receiver.imported === true && MAKES_SIGNER.test(name);
}

/** The key of a signer that is written out, or whose `member` gives the key away. Any other value is itself. */
export function revealed(datum: Datum, member = 'bytes'): Datum {
  return datum.kind === 'thing' && datum.name === SIGNER && GIVES_KEY.test(member)
    ? (datum.subject?.[0] ?? datum)
    : datum;
}
