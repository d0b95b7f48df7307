package org.sepia.federation.internal.config;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.collect.Lists;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.security.cert.X509Certificate;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.sepia.federation.internal.edition.Fingerprint;
import org.tomlj.Toml;

/**
 * What a member tells the others about itself. It is public.
 *
 * @param address where a privacy peer is reached; null for an input peer
 */
public record MemberCard(
    String name,
    String organisation,
    @Nullable InetSocketAddress address,
    X509Certificate certificate) {
  /** Reads a card, and checks that the fingerprint on it is its certificate's. */
  public static MemberCard read(Path file) {
    ConfigTable top = ConfigTable.parse(file.toString(), TextFiles.read(file));
    if (!top.has("certificate")) {
      throw new ConfigException(
          top.place(), "this is not a card", "give the NAME.card that 'sepia keygen' wrote");
    }
    Role role = Role.parse(top.place("role"), top.text("role"));
    List<String> keys =
        Lists.newArrayList("format", "name", "role", "organisation", "fingerprint", "certificate");
    InetSocketAddress address = null;
    if (role == Role.PRIVACY_PEER) {
      keys.add("address");
    }
    top.allow(keys);
    if (role == Role.PRIVACY_PEER) {
      address = Values.address(top.place("address"), top.text("address"), Values.DEFAULT_PORT);
    }
    MemberCard card =
        new MemberCard(
            top.name("name"),
            Values.organisation(top.place("organisation"), top.text("organisation")),
            address,
            Pem.certificate(top.place("certificate"), top.text("certificate")));
    if (!card.hasFingerprint(top.text("fingerprint"))) {
      throw top.error(
          "fingerprint", "this is not the certificate's fingerprint", "ask for the card again");
    }
    return card;
  }

  public Role role() {
    return address == null ? Role.INPUT_PEER : Role.PRIVACY_PEER;
  }

  public String fingerprint() {
    return Fingerprint.of(certificate);
  }

  /** Whether this is the whole fingerprint, in either case and with spaces, colons or neither. */
  public boolean hasFingerprint(String typed) {
    CharMatcher separators = CharMatcher.whitespace().or(CharMatcher.is(':'));
    return Ascii.equalsIgnoreCase(
        separators.removeFrom(typed), separators.removeFrom(fingerprint()));
  }

  String text() {
    return """
        # Public: send this to whoever keeps the federation file, and confirm the fingerprint by phone.
        format = %s
        name = "%s"
        role = "%s"
        organisation = "%s"
        %sfingerprint = "%s"
        certificate = '''
        %s'''
        """
        .formatted(
            ConfigTable.FORMAT,
            name,
            role(),
            Toml.tomlEscape(organisation),
            address == null ? "" : "address = \"" + Values.spell(address) + "\"\n",
            fingerprint(),
            Pem.of(certificate));
  }
}
