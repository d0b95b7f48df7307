package org.sepia.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.sepia.federation.internal.config.FederationFile;
import org.sepia.federation.internal.config.Keys;
import org.sepia.federation.internal.config.PeerFile;
import org.sepia.federation.internal.config.PeerFolder;
import org.sepia.federation.internal.edition.Edition;
import org.sepia.federation.internal.edition.JobTerms;
import org.sepia.federation.internal.member.Identity;

/** Writes the folders of a federation on loopback, whose input peers approve its one job. */
final class BenchmarkFederation {
  private BenchmarkFederation() {}

  /** From the federation file without its members. */
  static Edition write(
      Path folder, String terms, List<String> privacyPeers, List<String> inputPeers)
      throws IOException, GeneralSecurityException {
    StringBuilder federation = new StringBuilder(terms);
    for (String name : privacyPeers) {
      String address = freeAddress();
      federation.append(
          member(
              folder, name, "privacy-peer", "listen = " + address + "monitor = " + freeAddress()));
      federation.append("address = ").append(address);
    }
    for (String name : inputPeers) {
      federation.append(member(folder, name, "input-peer", "monitor = 'off'\n"));
    }
    Edition edition =
        FederationFile.read(Files.writeString(folder.resolve("federation.toml"), federation));
    JobTerms job = edition.jobs().get(0);
    for (String name : inputPeers) {
      PeerFolder.approve(
          PeerFile.read(folder.resolve(name)), Map.of(job.name(), List.of(job.approval())));
    }
    return edition;
  }

  private static String freeAddress() throws IOException {
    return "'127.0.0.1:" + SepiaProcesses.freeAddress().getPort() + "'\n";
  }

  /** Makes a member's folder, and returns its table in the federation file. */
  private static String member(Path folder, String name, String role, String settings)
      throws IOException, GeneralSecurityException {
    Path own = Files.createDirectory(folder.resolve(name));
    Identity identity = Identity.generate(name);
    Keys.save(own.resolve(name + ".key"), identity);
    Files.writeString(
        own.resolve(PeerFile.NAME),
        "format = 1%nname = '%s'%nrole = '%s'%nfederation = '../federation.toml'%n%s"
            .formatted(name, role, settings));
    return """
        [%ss.%s]
        organisation = '%s'
        certificate = '''
        -----BEGIN CERTIFICATE-----
        %s
        -----END CERTIFICATE-----
        '''
        """
        .formatted(
            role,
            name,
            name,
            Base64.getEncoder().encodeToString(identity.certificate().getEncoded()));
  }
}
