package org.sepia.federation.internal.config;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.Signature;
import java.security.cert.X509Certificate;
import java.security.interfaces.ECKey;
import java.security.interfaces.RSAKey;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.bouncycastle.asn1.nist.NISTNamedCurves;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.asn1.x9.X9ObjectIdentifiers;
import org.bouncycastle.cert.X509CertificateHolder;
import org.bouncycastle.jce.provider.BouncyCastleProvider;
import org.bouncycastle.openssl.PEMEncryptedKeyPair;
import org.bouncycastle.openssl.PEMKeyPair;
import org.bouncycastle.openssl.PEMParser;
import org.bouncycastle.openssl.bc.BcPEMDecryptorProvider;
import org.bouncycastle.openssl.jcajce.JceOpenSSLPKCS8DecryptorProviderBuilder;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.pkcs.PKCS8EncryptedPrivateKeyInfo;
import org.bouncycastle.pkcs.PKCSException;
import org.bouncycastle.util.encoders.DecoderException;
import org.jspecify.annotations.Nullable;
import org.sepia.federation.internal.member.Identity;
import org.sepia.files.internal.AtomicFiles;

/** A peer's keys, from PEM and PKCS#12 files. No failure quotes what a file holds. */
public final class Keys {
  private static final int MIN_RSA_BITS = 2048;
  private static final byte DER_SEQUENCE = 0x30;

  private final char[] password;
  private final Map<PrivateKey, Path> keys = new LinkedHashMap<>();
  private final Set<X509Certificate> certificates = new LinkedHashSet<>();

  private Keys(char[] password) {
    this.password = password;
  }

  /** The peer's identities: one, or more while a certificate is being rotated. */
  public static List<Identity> load(PeerFile peer) {
    return load(peer.keys(), peer.passwordFile());
  }

  /**
   * Each certificate in these files that belongs to a key in them, in the order of the files. A key
   * and its certificate may be in different files, and a renewed certificate may share its key.
   */
  public static List<Identity> load(List<Path> files, @Nullable Path passwordFile) {
    String password =
        passwordFile == null ? "" : TextFiles.read(passwordFile).lines().findFirst().orElse("");
    Keys found = new Keys(password.toCharArray());
    files.forEach(found::read);
    if (found.keys.isEmpty()) {
      throw new ConfigException(
          files.get(0).toString(),
          "there is no private key in it",
          "give the key's PEM or PKCS#12 file too, or make a key with 'sepia keygen'");
    }
    List<Identity> identities = new ArrayList<>();
    for (X509Certificate certificate : found.certificates) {
      found.keys.keySet().stream()
          .filter(key -> belongs(key, certificate))
          .findFirst()
          .ifPresent(key -> identities.add(Identity.of(key, certificate)));
    }
    found.keys.forEach(
        (key, file) -> {
          if (found.certificates.stream().noneMatch(certificate -> belongs(key, certificate))) {
            throw new ConfigException(
                file.toString(),
                "no certificate belongs to this key",
                "give the file of its certificate too");
          }
        });
    return List.copyOf(identities);
  }

  /** Writes a key and its certificate to a new PEM file that only its owner can read. */
  public static void save(Path file, Identity identity) {
    String key = Pem.block("PRIVATE KEY", identity.key().getEncoded());
    TextFiles.create(file, key + Pem.of(identity.certificate()), true);
  }

  private void read(Path file) {
    byte[] bytes = TextFiles.bytes(file);
    try {
      if (bytes.length > 0 && bytes[0] == DER_SEQUENCE) {
        readPkcs12(file, bytes);
      } else {
        readPem(file, TextFiles.decode(file.toString(), bytes));
      }
    } catch (IOException
        | GeneralSecurityException
        | OperatorCreationException
        | PKCSException
        | DecoderException e) {
      throw new ConfigException(
          file.toString(),
          "it is not a PEM or PKCS#12 file, or "
              + (password.length == 0 ? "it needs a password" : "the password is wrong"),
          "check the file, and name the file of its password as password-file");
    }
  }

  private void readPkcs12(Path file, byte[] bytes) throws IOException, GeneralSecurityException {
    KeyStore store = KeyStore.getInstance("PKCS12");
    store.load(new ByteArrayInputStream(bytes), password);
    for (String alias : Collections.list(store.aliases())) {
      if (store.getKey(alias, password) instanceof PrivateKey key) {
        add(file, key);
      }
      if (store.getCertificate(alias) instanceof X509Certificate certificate) {
        certificates.add(certificate);
      }
    }
  }

  private void readPem(Path file, String text)
      throws IOException, GeneralSecurityException, OperatorCreationException, PKCSException {
    try (PEMParser parser = new PEMParser(new StringReader(text))) {
      Object block = parser.readObject();
      if (block == null) {
        throw new ConfigException(
            file.toString(), "it holds no key or certificate", "give a PEM or PKCS#12 file");
      }
      for (; block != null; block = parser.readObject()) {
        if (block instanceof X509CertificateHolder holder) {
          certificates.add(Pem.certificate(holder.getEncoded()));
        } else if (block instanceof PrivateKeyInfo info) {
          add(file, info);
        } else if (block instanceof PEMKeyPair pair) {
          add(file, pair.getPrivateKeyInfo());
        } else if (block instanceof PEMEncryptedKeyPair pair) {
          add(file, pair.decryptKeyPair(new BcPEMDecryptorProvider(password)).getPrivateKeyInfo());
        } else if (block instanceof PKCS8EncryptedPrivateKeyInfo info) {
          add(
              file,
              info.decryptPrivateKeyInfo(
                  new JceOpenSSLPKCS8DecryptorProviderBuilder()
                      .setProvider(new BouncyCastleProvider())
                      .build(password)));
        }
      }
    }
  }

  private void add(Path file, PrivateKeyInfo info) throws IOException {
    boolean curve =
        info.getPrivateKeyAlgorithm().getAlgorithm().equals(X9ObjectIdentifiers.id_ecPublicKey);
    try {
      KeyFactory factory = KeyFactory.getInstance(curve ? "EC" : "RSA");
      add(file, factory.generatePrivate(new PKCS8EncodedKeySpec(info.getEncoded())));
    } catch (GeneralSecurityException e) {
      throw unsuitable(file);
    }
  }

  private void add(Path file, PrivateKey key) throws IOException {
    boolean suitable =
        key instanceof RSAKey rsa
            ? key.getAlgorithm().equals("RSA") && rsa.getModulus().bitLength() >= MIN_RSA_BITS
            : key instanceof ECKey curve
                && Stream.of("P-256", "P-384")
                    .anyMatch(
                        name ->
                            NISTNamedCurves.getByName(name)
                                .getN()
                                .equals(curve.getParams().getOrder()));
    if (!suitable) {
      throw unsuitable(file);
    }
    if (AtomicFiles.isPosix(file)
        && Files.getPosixFilePermissions(file).contains(PosixFilePermission.OTHERS_READ)) {
      throw new ConfigException(
          file.toString(), "every user of this host can read the key", "run chmod 600 on it");
    }
    keys.putIfAbsent(key, file);
  }

  private static ConfigException unsuitable(Path file) {
    return new ConfigException(
        file.toString(),
        "this kind of key cannot be used",
        "use ECDSA on P-256 or P-384, or RSA of 2048 bits or more");
  }

  private static boolean belongs(PrivateKey key, X509Certificate certificate) {
    try {
      Signature signature =
          Signature.getInstance(key instanceof ECKey ? "SHA256withECDSA" : "SHA256withRSA");
      signature.initSign(key);
      byte[] signed = signature.sign();
      signature.initVerify(certificate.getPublicKey());
      return signature.verify(signed);
    } catch (GeneralSecurityException e) {
      return false; // a certificate for another kind of key, such as the CA's
    }
  }
}
