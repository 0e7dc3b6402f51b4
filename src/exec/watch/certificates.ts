import 'reflect-metadata';
import { KeyObject, randomBytes, webcrypto } from 'node:crypto';
import { isIP } from 'node:net';
import { createSecureContext, type SecureContext } from 'node:tls';
import * as x509 from '@peculiar/x509';

/** A certificate authority whose key never leaves this process, and which only watched commands are told to trust. */
export interface CertificateAuthority {
  pem: string;
  contextFor: (host: string) => Promise<SecureContext>;
}

const ALGORITHM = { name: 'ECDSA', namedCurve: 'P-256', hash: 'SHA-256' };
const ISSUER = 'CN=Throwaway authority';
const DAY = 86_400_000;

export async function createAuthority(): Promise<CertificateAuthority> {
  const newKeys = (): Promise<webcrypto.CryptoKeyPair> => webcrypto.subtle.generateKey(ALGORITHM, true, ['sign']);
  const [own, server] = await Promise.all([newKeys(), newKeys()]);
  const issue = async (
    subject: string,
    publicKey: webcrypto.CryptoKey,
    extensions: x509.Extension[],
  ): Promise<string> => {
    const certificate = await x509.X509CertificateGenerator.create({
      ...{ subject, issuer: ISSUER, publicKey, signingKey: own.privateKey, signingAlgorithm: ALGORITHM },
      serialNumber: `01${randomBytes(8).toString('hex')}`,
      notBefore: new Date(Date.now() - DAY),
      notAfter: new Date(Date.now() + DAY),
      // Strict clients, such as Python from 3.13 on, insist on both.
      extensions: [
        ...extensions,
        await x509.SubjectKeyIdentifierExtension.create(publicKey),
        await x509.AuthorityKeyIdentifierExtension.create(own.publicKey),
      ],
    });
    return `${certificate.toString('pem')}\n`;
  };
  const key = KeyObject.from(server.privateKey).export({ type: 'pkcs8', format: 'pem' });
  return {
    pem: await issue(ISSUER, own.publicKey, [
      new x509.BasicConstraintsExtension(true, 0, true),
      new x509.KeyUsagesExtension(x509.KeyUsageFlags.keyCertSign, true),
    ]),
    async contextFor(host) {
      const names = new x509.SubjectAlternativeNameExtension([{ type: isIP(host) ? 'ip' : 'dns', value: host }]);
      const usage = new x509.ExtendedKeyUsageExtension([x509.ExtendedKeyUsage.serverAuth]);
      return createSecureContext({ key, cert: await issue('CN=Server', server.publicKey, [names, usage]) });
    },
  };
}
